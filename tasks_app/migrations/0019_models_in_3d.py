import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models

import tasks_app.models.task


def select_again_for_3d(apps: Apps, schema_editor: object) -> None:
    """Only a run can say how a set hangs together."""
    tasks = apps.get_model("tasks_app", "Task")._base_manager
    tasks.filter(purpose="3d-model", current_run__isnull=False).update(
        revision=models.F("revision") + 1
    )


class Migration(migrations.Migration):
    dependencies = [
        ("tasks_app", "0018_corner_shots"),
    ]

    operations = [
        migrations.CreateModel(
            name="ModelPreview",
            fields=[
                (
                    "task",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="tasks_app.task",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("building", "Building"),
                            ("built", "Built"),
                            ("failed", "Failed"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "step",
                    models.JSONField(
                        help_text="What is being done, how many, and of how many.", null=True
                    ),
                ),
                ("error", models.TextField(blank=True)),
                (
                    "names",
                    models.JSONField(
                        default=dict, help_text="Each pick's id, with its name in the model."
                    ),
                ),
                ("solved", models.TextField(blank=True, help_text="A `Preview`, as JSON.")),
                ("changed_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="ModelSet",
            fields=[
                (
                    "task",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="model_set",
                        serialize=False,
                        to="tasks_app.task",
                    ),
                ),
                ("groups", models.JSONField()),
                ("gaps", models.JSONField()),
                ("pairs", models.JSONField()),
                (
                    "has_gap_to_visit",
                    models.BooleanField(help_text="One of its gaps has a place on the map."),
                ),
            ],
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
                    ("model", "Model"),
                ],
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="method",
            field=models.CharField(
                choices=tasks_app.models.task.method_choices, default="triselect", max_length=100
            ),
        ),
        migrations.RunPython(select_again_for_3d, migrations.RunPython.noop),
    ]
