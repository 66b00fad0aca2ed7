from django.db import migrations


class Migration(migrations.Migration):
    """Apart, as PostgreSQL cannot alter a table in the transaction that has rewritten its rows."""

    dependencies = [("tasks_app", "0007_separate_decisions")]

    operations = [migrations.RemoveField(model_name="photo", name="decision")]
