"""One ZIP that holds an install, whatever its database and storage, taken while it serves.

Thumbnails and features are left out, as they are made again on demand.
"""

import hashlib
import json
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.contrib.auth.models import User
from django.core.files.base import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from selection.progress import Progress
from tasks_app.errors import Refusal
from tasks_app.models import Basemap, Campaign, Job, Photo, Task
from tasks_app.services.base.jobs import queue
from tasks_app.services.photos import removal
from tasks_app.services.upkeep import integrity, rows, versions
from tasks_app.services.upkeep.integrity import StoredFile

FORMAT = 1  # Of the archive. The rows in it have a version of their own.
MANIFEST = "manifest.json"
ROWS = "database.jsonl"
FILES = "files/"


def write(target: IO[bytes], progress: Progress) -> list[tuple[StoredFile, str]]:
    """Returns the files that are missing or changed; the backup holds all that there is."""
    manifest = {
        "backup_format": FORMAT,
        "migrations": versions.current(),
        "created_at": timezone.now().isoformat(timespec="seconds"),
    }
    with ZipFile(target, "w") as archive:
        entry = ZipInfo(ROWS)
        entry.compress_type = ZIP_DEFLATED
        with rows.snapshot(), archive.open(entry, "w", force_zip64=True) as member:
            rows.dump(member)
            stored = integrity.stored_files()
        faults, withdrawn = [], []
        for done, each in enumerate(stored, 1):
            if fault := _copy(each, archive):
                if each.is_wanted():
                    faults.append((each, fault))
                else:
                    withdrawn.append(each.name)
            progress("Copying photos", done, len(stored))
        archive.writestr(MANIFEST, json.dumps(manifest | {"withdrawn": withdrawn}))
    return faults


def restore(archive: ZipFile, progress: Progress) -> None:
    """The files go first and the rows in one transaction, so a failure leaves the site empty."""
    if not {MANIFEST, ROWS} <= set(archive.namelist()):
        raise Refusal("That is not a Tri-Select backup.", "invalid")
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["backup_format"] > FORMAT:
        raise versions.newer("backup")
    version = [(app, name) for app, name in manifest["migrations"]]
    versions.require_known(version, "backup")
    _require_empty()
    _restore_files(archive, progress)
    with (
        archive.open(ROWS) as saved,
        rows.brought_up_to_date(saved, version) as source,
        transaction.atomic(),
    ):
        _require_empty()
        rows.load(source)
        _drop_withdrawn(manifest["withdrawn"])


def _copy(stored: StoredFile, archive: ZipFile) -> str | None:
    digest = hashlib.sha256()
    try:
        source = default_storage.open(stored.name)
    except FileNotFoundError:
        return integrity.MISSING
    with source, archive.open(FILES + stored.name, "w") as member:
        for chunk in source.chunks(1 << 20):
            digest.update(chunk)
            member.write(chunk)
    return None if digest.hexdigest() == stored.sha256 else integrity.CHANGED


def _require_empty() -> None:
    if any(model._default_manager.exists() for model in (User, Task, Campaign, Photo)):
        message = "This install already has accounts or tasks. Restore into a new one (--data)."
        raise Refusal(message, "not_empty")


def _restore_files(archive: ZipFile, progress: Progress) -> None:
    files = (each for each in archive.infolist() if not each.is_dir())
    members = [each for each in files if each.filename.startswith(FILES)]
    for done, member in enumerate(members, 1):
        with archive.open(member) as source:
            content = File(source)
            content.size = member.file_size
            default_storage.save(member.filename.removeprefix(FILES), content)
        progress("Copying photos", done, len(members))


def _drop_withdrawn(names: list[str]) -> None:
    """These files were deleted while the backup ran, so the saved rows still name them."""
    for start in range(0, len(names), 500):
        batch = names[start : start + 500]
        Basemap.objects.filter(file__in=batch).delete()
        removal.remove_photos(Photo.objects.filter(original__in=batch))
        removal.remove_photos(Photo.objects.filter(preview__in=batch, original=""))
        for photo in Photo.objects.filter(preview__in=batch):
            Photo.objects.filter(pk=photo.pk).update(preview="", preview_sha256="")
            queue.enqueue(Job.Kind.PREPARE, task=photo.task, photo=photo)
