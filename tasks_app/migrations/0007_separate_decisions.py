from typing import Any

from django.db import migrations, models

from selection.prefilter import judge, waivers_for
from selection.records import PhotoRecord
from selection.task import TaskSpec

JUDGED = [
    *("format", "width_px", "height_px", "taken_at", "other_taken_at"),
    *("lat", "lon", "accuracy_m", "height_m", "is_aerial"),
]


def separate(apps: Any, schema_editor: object) -> None:
    """An accepted or confirmed photo is let off the terms that it misses now, so it stays in."""
    photos = apps.get_model("tasks_app", "Photo")._base_manager
    photos.filter(decision="pin").update(is_pinned=True)
    photos.filter(decision="exclude").update(is_excluded=True)
    photos.filter(decision="confirm").update(is_confirmed=True)
    let_in = photos.filter(decision__in=["accept", "confirm"])
    tasks = apps.get_model("tasks_app", "Task")._base_manager.filter(pk__in=let_in.values("task"))
    for task in tasks.values():
        spec = TaskSpec.from_json(task)
        for row in let_in.filter(task=task["id"]).values("id", *JUDGED):
            photo = photos.filter(pk=row.pop("id"))
            verdict = judge(PhotoRecord(**row | {"format": row["format"] or None}), spec)
            photo.update(waivers=waivers_for(verdict.failed + verdict.unknown))
    shown_again = photos.filter(task=None, is_hidden=False, reason="Hidden by a moderator")
    shown_again.update(outcome="pending", reason="")


class Migration(migrations.Migration):
    dependencies = [
        ("tasks_app", "0006_what_people_keep"),
    ]

    operations = [
        migrations.AddField(
            model_name="photo",
            name="group",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="photo",
            name="is_confirmed",
            field=models.BooleanField(
                default=False,
                help_text="Overrules the checks of its picture.",
                verbose_name="confirmed",
            ),
        ),
        migrations.AddField(
            model_name="photo",
            name="is_excluded",
            field=models.BooleanField(
                default=False,
                help_text="While it lasts, a pin has no effect.",
                verbose_name="excluded",
            ),
        ),
        migrations.AddField(
            model_name="photo",
            name="is_pinned",
            field=models.BooleanField(default=False, verbose_name="pinned"),
        ),
        migrations.AddField(
            model_name="photo",
            name="waivers",
            field=models.JSONField(
                blank=True, default=dict, help_text="The terms that it may miss, and by how much."
            ),
        ),
        migrations.RunPython(separate),
    ]
