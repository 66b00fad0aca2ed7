from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tasks_app", "0023_runs_without_model"),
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
                    ("blur", "Blur"),
                    ("align", "Align"),
                    ("film", "Film"),
                    ("model", "Model"),
                    ("sort", "Sort"),
                ],
                max_length=12,
            ),
        ),
    ]
