from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tasks_app", "0003_notice_invitation_opens_signup_photo_is_assigned")]

    operations = [
        migrations.DeleteModel("Heartbeat"),
        migrations.RemoveIndex("job", "tasks_app_j_kind_bcad4e_idx"),
        migrations.RemoveIndex("job", "tasks_app_j_task_id_af4445_idx"),
        migrations.RemoveField("job", "turn"),
    ]
