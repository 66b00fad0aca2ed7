from django.apps.registry import Apps
from django.db import migrations, models


def drop_match_jobs(apps: Apps, schema_editor: object) -> None:
    """A run matches its own pairs, so one that was waiting for these loses nothing."""
    apps.get_model("tasks_app", "Job").objects.filter(kind="match").delete()


class Migration(migrations.Migration):
    dependencies = [
        ("tasks_app", "0009_heavy_jobs"),
    ]

    operations = [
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
                ],
                max_length=12,
            ),
        ),
        migrations.RunPython(drop_match_jobs, migrations.RunPython.noop),
    ]
