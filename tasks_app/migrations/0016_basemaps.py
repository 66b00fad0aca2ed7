import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tasks_app", "0015_keep_out_areas"),
    ]

    operations = [
        migrations.CreateModel(
            name="Basemap",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("xyz", "XYZ tiles"),
                            ("wms", "WMS"),
                            ("vector", "Uploaded vector map"),
                            ("raster", "Uploaded raster map"),
                        ],
                        default="xyz",
                        max_length=8,
                    ),
                ),
                (
                    "credit",
                    models.CharField(
                        blank=True, help_text="Shown on the map, as text.", max_length=300
                    ),
                ),
                (
                    "is_first",
                    models.BooleanField(
                        default=False,
                        help_text="People see it until they choose another.",
                        verbose_name="show it first",
                    ),
                ),
                (
                    "is_imagery",
                    models.BooleanField(
                        default=False,
                        help_text="Keeps its colours in dark mode.",
                        verbose_name="satellite or aerial imagery",
                    ),
                ),
                ("min_zoom", models.PositiveSmallIntegerField(default=0)),
                (
                    "max_zoom",
                    models.PositiveSmallIntegerField(
                        default=19,
                        help_text="Closer in, its tiles are enlarged.",
                        verbose_name="highest zoom",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("url", models.CharField(blank=True, max_length=1000, verbose_name="address")),
                (
                    "wms_layers",
                    models.CharField(
                        blank=True,
                        help_text="Their names, with commas between.",
                        max_length=300,
                        verbose_name="WMS layers",
                    ),
                ),
                (
                    "is_gcj02",
                    models.BooleanField(
                        default=False,
                        help_text="For maps of China such as Amap's, which are drawn hundreds of metres off.",
                        verbose_name="GCJ-02",
                    ),
                ),
                ("file", models.CharField(blank=True, max_length=200)),
                ("sha256", models.CharField(max_length=64, null=True, unique=True)),
                ("size_bytes", models.PositiveBigIntegerField(null=True)),
                (
                    "bounds",
                    models.JSONField(
                        help_text="West, south, east and north, in degrees.", null=True
                    ),
                ),
            ],
            options={
                "ordering": ["-is_first", "is_imagery", "-created_at"],
            },
        ),
    ]
