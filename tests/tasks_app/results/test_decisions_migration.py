import io
import json
from zipfile import ZipFile

import pytest
from django.core.management import call_command

from selection.progress import no_progress
from tasks_app.models import Task
from tasks_app.services import tasks
from tasks_app.services.upkeep import backups
from tests.platform.keep_backup import KEPT
from tests.support.web import run_jobs


def first_release_with(decision):
    """Its backup, with every photo too far away, and one decision on them all."""
    changes = {"tasks_app.task": {"radius_m": 5}, "tasks_app.photo": {"decision": decision}}
    copy = io.BytesIO()
    with ZipFile(KEPT / "0.1.0.zip") as source, ZipFile(copy, "w") as target:
        rows = [json.loads(line) for line in source.read(backups.ROWS).splitlines()]
        for row in rows:
            row["fields"] |= changes.get(row["model"], {})
        target.writestr(backups.ROWS, "".join(f"{json.dumps(row)}\n" for row in rows))
        for name in set(source.namelist()) - {backups.ROWS}:
            target.writestr(name, source.read(name))
    return ZipFile(copy)


@pytest.mark.parametrize("decision", ["pin", "exclude", "accept", "confirm"])
def test_a_stored_decision_is_still_obeyed(transactional_db, settings, tmp_path, decision):
    settings.MEDIA_ROOT = tmp_path
    call_command("flush", interactive=False)
    backups.restore(first_release_with(decision), no_progress)
    task = Task.objects.get()
    tasks.rerun(task)
    run_jobs()
    assert {
        (photo.decision, tuple(photo.waivers), photo.outcome == "rejected")
        for photo in task.photos.all()
    } == {(decision, ("distance",) * (decision in ("accept", "confirm")), decision == "exclude")}
