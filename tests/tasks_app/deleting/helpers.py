from datetime import timedelta

from django.core.files.storage import default_storage
from django.utils import timezone

from tasks_app.models import PendingFile
from tasks_app.services.base import files
from tasks_app.services.upkeep import housekeeping
from tests.support.web import run_jobs


def stored(*folders):
    folders = folders or files.listed("")[0]
    return {name for folder in folders for name in files.walk(folder)}


def once_stored(monkeypatch, action, folders=("originals/", "previews/")):
    """Does `action` between the storing of the next photo and the saving of its row."""
    save, waiting = default_storage.save, [action]

    def save_and_act(name, content):
        save(name, content)
        if name.startswith(folders) and waiting:
            waiting.pop()()
        return name

    monkeypatch.setattr(default_storage, "save", save_and_act)


def tidy_an_hour_later():
    PendingFile.objects.update(created_at=timezone.now() - timedelta(hours=1))
    housekeeping.tidy()
    run_jobs()
