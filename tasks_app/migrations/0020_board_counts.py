from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tasks_app", "0019_models_in_3d"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="photo",
            name="tasks_app_p_task_id_f351b5_idx",
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                fields=["task", "outcome", "unverified", "is_hidden"],
                name="tasks_app_p_task_id_63e92c_idx",
            ),
        ),
    ]
