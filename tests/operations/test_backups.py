import io
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.core import serializers
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command

from selection.methods import no_progress
from tasks_app.errors import Refusal
from tasks_app.models import Photo, Run, Task
from tasks_app.services.photos import removal
from tasks_app.services.upkeep import backups, integrity
from tests.operations import installs
from tests.operations.flow import photo, rows_of, uploads_flowing, wait_until_current
from tests.web import photo_at, run_jobs, upload


@pytest.fixture
def photos(transactional_db, api, task):
    for side in (0, 90, 180):
        upload(api, task, photo_at(side), f"{side} 北\u2028.jpg")
    run_jobs()
    return list(task.photos.order_by("created_at"))


@pytest.fixture
def start_afresh(settings, tmp_path):
    def empty():
        call_command("flush", interactive=False)
        settings.MEDIA_ROOT = tmp_path / "restored"

    return empty


def everything():
    rows = (
        row for model in (Group, User, Task, Photo, Run) for row in model.objects.order_by("pk")
    )
    return serializers.serialize("python", rows, use_natural_foreign_keys=True)


def faults():
    return list(integrity.faults(integrity.stored_files(), no_progress))


def test_a_restored_site_is_the_same_and_carries_on(photos, owner, api, task, start_afresh):
    owner.groups.create(name="Clerks").permissions.add(Permission.objects.get(codename="view_job"))
    before, archive = everything(), io.BytesIO()
    assert backups.write(archive, no_progress) == []
    with pytest.raises(Refusal, match="already has"):
        backups.restore(ZipFile(archive), no_progress)
    start_afresh()
    backups.restore(ZipFile(archive), no_progress)
    assert (everything(), faults()) == (before, [])
    api.force_login(owner)
    assert api.get(f"/api/v1/photos/{photos[0].pk}/thumbnail/").status_code == 200
    upload(api, task, photo_at(270))
    run_jobs()
    assert task.photos.filter(outcome="selected").count() == 4


def test_a_photo_withdrawn_during_the_backup_is_not_restored_broken(photos, start_afresh):
    last = integrity.stored_files()[-1].photo_id

    def withdraw(*progress):
        removal.remove_photos(Photo.objects.filter(pk=last))
        run_jobs()

    archive = io.BytesIO()
    assert backups.write(archive, withdraw) == []
    start_afresh()
    backups.restore(ZipFile(archive), no_progress)
    assert (Photo.objects.count(), faults()) == (2, [])


def test_verify_and_backup_name_each_damaged_file(photos):
    default_storage.delete(photos[0].original.name)
    default_storage.save(photos[1].original.name, ContentFile(photo_at(90)[:-1] + b"?"))
    expected = {(photos[0].pk, "missing"), (photos[1].pk, "changed")}
    for found in (faults(), backups.write(io.BytesIO(), no_progress)):
        assert {(stored.photo_id, fault) for stored, fault in found} == expected


def test_a_serving_embedded_install_moves_to_postgresql_and_s3(
    embedded, postgresql, redis, s3, tmp_path
):
    archive, old = tmp_path / "site.zip", embedded.server
    with uploads_flowing(embedded.api) as flow:
        acknowledged = set(flow.acknowledged)
        assert old.run("backup", archive).returncode == 0
    assert archive.stat().st_mode & 0o077 == 0
    assert "exists" in old.run("backup", archive).stderr
    assert "Check --data" in old.run("verify", "--data", tmp_path / "mistyped").stderr

    with installs.deployed(tmp_path, postgresql, redis, 1, **s3.environment()) as new:
        (tmp_path / "cut.zip").write_bytes(archive.read_bytes()[:-100])
        assert "is damaged" in new.server.run("restore", tmp_path / "cut.zip").stderr
        new.server.shell("from django.contrib.auth.models import User; User.objects.all().delete()")
        restored = new.server.run("restore", archive)
        assert restored.returncode == 0, restored.stderr
        new.api.headers = embedded.api.headers
        sent = new.api.post(f"{flow.task}photos/", files={"file": photo(9000)})
        assert sent.status_code == 201
        wait_until_current(new.api, flow.task)
        rows = rows_of(new.api, flow.task)
        assert acknowledged < {row["sha256"] for row in rows}
        assert "pending" not in {row["outcome"] for row in rows}
        assert new.server.run("verify").stdout == f"{len(rows)} of {len(rows)} files are intact.\n"
