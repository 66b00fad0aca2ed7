"""No failure leaves a file behind, and no old dump costs one."""

import errno
from uuid import uuid4

import pytest
from click.testing import CliRunner
from django.core.files.storage import default_storage
from django.db import OperationalError

from tasks_app.models import PendingFile, Photo
from tasks_app.services.base.jobs import queue
from tasks_app.services.upkeep import orphans
from tests.support.web import photo_at, run_jobs, upload
from tests.tasks_app.deleting.helpers import once_stored, stored, tidy_an_hour_later
from triselect import startup
from triselect.commands import verify


class Crash(BaseException):
    """Like a killed process, it lets no handler tidy up."""


def failing_with(error):
    def fail(*args, **kwargs):
        raise error

    return fail


def test_a_file_has_its_row_before_it_is_written_and_its_photo_after(api, task, monkeypatch):
    seen = []
    once_stored(monkeypatch, lambda: seen.extend(PendingFile.objects.values_list("pk", flat=True)))
    upload(api, task, photo_at(0))
    assert seen == [Photo.objects.get().original.name] == list(stored())
    assert not PendingFile.objects.exists()


@pytest.mark.parametrize("outage", ["storage", "database"])
def test_an_upload_that_got_503_leaves_no_copy(api, task, monkeypatch, outage):
    with monkeypatch.context() as patch:
        if outage == "storage":
            once_stored(patch, failing_with(OSError(errno.EIO, "The answer was lost")))
        else:
            patch.setattr(queue, "enqueue", failing_with(OperationalError("gone")))
        assert upload(api, task, photo_at(0)).status_code == 503
    photo = upload(api, task, photo_at(0)).json()
    api.delete(f"/api/v1/photos/{photo['id']}/")
    tidy_an_hour_later()
    assert stored() == set()


def test_a_crash_between_storing_and_saving_leaves_no_copy(api, task, monkeypatch):
    once_stored(monkeypatch, failing_with(Crash()))
    with pytest.raises(Crash):
        upload(api, task, photo_at(0))
    assert len(stored("originals")) == 1
    tidy_an_hour_later()
    assert stored() == set() and not PendingFile.objects.exists()


def test_a_dump_taken_in_the_middle_of_an_upload_costs_no_file(api, task, monkeypatch):
    dump = []
    once_stored(monkeypatch, lambda: dump.extend(PendingFile.objects.all()))
    assert upload(api, task, photo_at(0)).status_code == 201
    name = Photo.objects.get().original.name
    Photo.objects.all().delete()
    PendingFile.objects.bulk_create(dump)
    tidy_an_hour_later()
    monkeypatch.setattr(orphans, "GRACE", orphans.GRACE * 0)
    orphans.remove_in(name.split("/")[1])
    assert orphans.unaccounted() == [name] and default_storage.exists(name)


def test_verify_fails_on_a_file_that_no_row_accounts_for(api, task, monkeypatch):
    monkeypatch.setattr(startup, "load_install", lambda: None)
    monkeypatch.setattr(orphans, "GRACE", orphans.GRACE * 0)
    kept, withdrawn, forgotten = (upload(api, task, photo_at(side)).json() for side in (0, 90, 180))
    api.delete(f"/api/v1/photos/{withdrawn['id']}/")
    assert CliRunner().invoke(verify.command).exit_code == 0
    Photo.objects.filter(pk=forgotten["id"]).delete()
    assert CliRunner().invoke(verify.command).exit_code == 1
    assert CliRunner().invoke(verify.command, ["--delete-unaccounted"]).exit_code == 0
    run_jobs()
    assert stored("originals") == {Photo.objects.get(pk=kept["id"]).original.name}


def test_a_write_that_outlasts_its_row_is_refused_and_can_be_sent_again(api, task, monkeypatch):
    photo_id = str(uuid4())
    once_stored(monkeypatch, tidy_an_hour_later)
    assert upload(api, task, photo_at(0), id=photo_id).status_code == 503
    assert upload(api, task, photo_at(0), id=photo_id).status_code == 201
    run_jobs()
    assert stored("originals", "pending") == {Photo.objects.get().original.name}
