import io
import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from django.apps import apps
from django.contrib.auth.models import Group, Permission, User
from django.core import serializers
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

import tasks_app.migrations
from harness import installs
from harness.flow import photo, rows_of, uploads_flowing, wait_until_current
from selection.progress import no_progress
from tasks_app.errors import Refusal
from tasks_app.models import Photo, Run, Task
from tasks_app.services.photos import removal
from tasks_app.services.upkeep import backups, integrity, versions
from tests.platform.keep_backup import KEPT
from tests.support.shapes import box
from tests.support.web import api_url, client_of, make_task, photo_at, run_jobs, upload
from triselect import startup
from triselect.commands import backup

MIGRATION = """
from django.db.migrations import Migration as Base, RenameField, RunPython

def shout(apps, editor):
    for task in apps.get_model("tasks_app", "Task").objects.all():
        task.caption = task.caption.upper()
        task.save()

class Migration(Base):
    dependencies, operations = [("tasks_app", "{after}")], [{operations}]
"""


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


def altered(archive, in_rows=(b"", b""), **in_manifest):
    copy = io.BytesIO()
    with ZipFile(archive) as source, ZipFile(copy, "w") as target:
        members = {name: source.read(name) for name in source.namelist()}
        members[backups.MANIFEST] = json.dumps(json.loads(members[backups.MANIFEST]) | in_manifest)
        members[backups.ROWS] = b"".join(
            line.replace(*in_rows) if b'"tasks_app.task"' in line else line
            for line in members[backups.ROWS].splitlines(keepends=True)
        )
        for name, content in members.items():
            target.writestr(name, content)
    return ZipFile(copy)


def test_a_restored_site_is_the_same_and_carries_on(photos, owner, api, task, start_afresh):
    owner.groups.create(name="Clerks").permissions.add(Permission.objects.get(codename="view_job"))
    make_task(owner, shape=box(-9, -9, 9, 9), sides_off=[1], attributes={"parcel": "0071"})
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


@pytest.mark.parametrize("archive", sorted(KEPT.glob("*.zip")), ids=lambda path: path.stem)
def test_each_releases_backup_restores_and_carries_on(transactional_db, start_afresh, archive):
    start_afresh()
    with ZipFile(archive) as opened:
        backups.restore(opened, no_progress)
        saved = [json.loads(line) for line in opened.read(backups.ROWS).splitlines()]
    for row in saved:
        if row["model"].startswith("tasks_app."):
            assert apps.get_model(row["model"]).objects.filter(pk=row["pk"]).exists(), row
    task, api = Task.objects.get(title="Tower"), client_of(User.objects.get())
    assert api.post(api_url(task, "photos/"), {"file": io.BytesIO(photo(3))}).status_code == 201
    run_jobs()
    assert api.get(api_url(task, "selection/")).json()["stages"][0]["in"] == 4
    assert faults() == []


def test_an_earlier_backup_goes_through_the_later_migrations(
    photos, owner, start_afresh, settings, tmp_path, monkeypatch
):
    owner.groups.create(name="Clerks").permissions.add(Permission.objects.get(codename="view_job"))
    archive, version = io.BytesIO(), dict(versions.current())
    backups.write(archive, no_progress)
    Task.objects.update(title="TOWER")
    expected = everything()
    # A history in which the title was once a caption, and the backup was made then.
    history = shutil.copytree(Path(tasks_app.migrations.__file__).parent, tmp_path / "history")
    for name, after, operations in (
        ("then", version["tasks_app"], 'RenameField("task", "title", "caption")'),
        ("now", "then", 'RunPython(shout), RenameField("task", "caption", "title")'),
    ):
        (history / f"{name}.py").write_text(MIGRATION.format(after=after, operations=operations))
    start_afresh()
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"tasks_app": "history"}
    then = list((version | {"tasks_app": "then"}).items())
    backups.restore(altered(archive, (b'"title":', b'"caption":'), migrations=then), no_progress)
    assert (everything(), faults()) == (expected, [])
    assert User.objects.get().has_perm("tasks_app.view_job")


@pytest.mark.parametrize("newer", [{"backup_format": 2}, {"migrations": [["tasks_app", "9999"]]}])
def test_a_newer_backup_is_refused(transactional_db, newer):
    archive = io.BytesIO()
    backups.write(archive, no_progress)
    with pytest.raises(Refusal, match="newer version"):
        backups.restore(altered(archive, **newer), no_progress)


def test_a_newer_database_is_refused(db):
    assert not versions.is_behind()
    MigrationRecorder(connection).record_applied("tasks_app", "9999")
    with pytest.raises(Refusal, match="newer version"):
        versions.is_behind()


def test_a_backup_that_lacks_a_photo_never_replaces_an_earlier_one(photos, tmp_path, monkeypatch):
    monkeypatch.setattr(startup, "load_install", lambda: None)
    archive = tmp_path / "site.zip"
    assert CliRunner().invoke(backup.command, [str(archive)]).exit_code == 0
    whole = archive.read_bytes()
    default_storage.delete(photos[0].original.name)
    result = CliRunner().invoke(backup.command, [str(archive), "--overwrite"])
    assert (result.exit_code, archive.read_bytes()) == (1, whole)
    assert len(ZipFile(tmp_path / "site-incomplete.zip").namelist()) == 4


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
    assert not (tmp_path / "mistyped").exists()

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
