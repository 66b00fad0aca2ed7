from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tasks_app", "0021_bared_walls")]

    operations = [
        migrations.RenameField("finding", "picks", "seen"),
        migrations.AlterField(
            "finding",
            "seen",
            models.JSONField(null=True, help_text="For an editor's grade: the usable photos then."),
        ),
        migrations.RenameField("assessment", "picks", "seen"),
        migrations.AlterField(
            "assessment",
            "seen",
            models.JSONField(null=True, help_text="The usable photos at the latest grade."),
        ),
        migrations.AddField(
            "earlierform",
            "renamed",
            models.JSONField(default=dict, help_text="By key: its choices' new names."),
        ),
        migrations.AddField(
            "webhook",
            "is_off",
            models.BooleanField(default=False, help_text="Its address is gone, or kept failing."),
        ),
    ]
