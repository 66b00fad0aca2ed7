from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tasks_app", "0024_sort_job"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("extent_m__gt", 0)),
                fields=["campaign", "lat", "lon", "extent_m"],
                name="task_places",
            ),
        ),
    ]
