from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tasks_app", "0016_basemaps"),
    ]

    operations = [
        migrations.AddField(
            model_name="photo",
            name="blur_regions",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="photo",
            name="blur_state",
            field=models.CharField(
                choices=[
                    ("new", "Not looked at yet"),
                    ("searched", "The model looked for people"),
                    ("waiting", "Waiting for a person to check it"),
                    ("checked", "Checked by a person"),
                ],
                default="new",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("prepare", "Prepare"),
                    ("prefilter", "Prefilter"),
                    ("viewpoints", "Viewpoints"),
                    ("visual", "Visual"),
                    ("erase", "Erase"),
                    ("purge", "Purge"),
                    ("blur", "Blur"),
                    ("align", "Align"),
                    ("film", "Film"),
                ],
                max_length=12,
            ),
        ),
    ]
