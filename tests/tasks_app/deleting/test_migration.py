from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from tasks_app.models import Participation, Photo
from tasks_app.services.upkeep import rows

FIRST_RELEASE = [("auth", "0012_alter_user_first_name_max_length"), ("tasks_app", "0001_initial")]


def test_the_first_releases_photos_get_their_credit_and_their_team(transactional_db, tmp_path):
    with rows._scratch_database(tmp_path / "database"):
        apps = MigrationExecutor(connection).migrate(FIRST_RELEASE).apps

        def make(model, **values):
            return apps.get_model(model).objects.create(**values)

        campaign = make("tasks_app.Campaign", title="Flood")
        task = make("tasks_app.Task", campaign=campaign, lat=1, lon=1)
        for name in ("editor", "viewer", "script", "phone"):
            user = None if name == "phone" else make("auth.User", username=name)
            volunteer = make("tasks_app.Volunteer", user=user, nickname=name)
            make("tasks_app.Photo", task=task, volunteer=volunteer)
            if name in ("editor", "viewer"):
                make("tasks_app.Membership", campaign=campaign, user=user, role=name)
            if name != "script":
                make("tasks_app.Participation", campaign=campaign, volunteer=volunteer)
        call_command("migrate", verbosity=0)
        by_team = dict(Photo.objects.values_list("credited_as", "by_team"))
        assert by_team == {"editor": True, "viewer": False, "script": True, "phone": False}
        assert Participation.objects.get(by_team=True).volunteer.nickname == "editor"
