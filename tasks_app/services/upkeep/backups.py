"""One ZIP that holds an install, whatever its database and storage, taken while it serves.

Thumbnails and features are left out, as they are made again on demand.
"""

import hashlib
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import chain
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.apps import apps
from django.contrib.auth.models import Group, Permission, User
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.core import serializers
from django.core.files.base import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from selection.methods import Progress
from tasks_app.errors import Refusal
from tasks_app.models import Campaign, Heartbeat, Job, Photo, Task, Upload
from tasks_app.services.jobs import queue
from tasks_app.services.photos import removal
from tasks_app.services.upkeep import integrity
from tasks_app.services.upkeep.integrity import StoredFile

MANIFEST = "manifest.json"
ROWS = "database.jsonl"
FILES = "files/"
# Migrations make the first two. The rest pass within days, and clients make them again.
LEFT_OUT = (ContentType, Permission, Session, Heartbeat, Upload)


def write(target: IO[bytes], progress: Progress) -> list[tuple[StoredFile, str]]:
    """Returns the files that are missing or changed; the backup holds all that there is."""
    with ZipFile(target, "w") as archive:
        rows = ZipInfo(ROWS)
        rows.compress_type = ZIP_DEFLATED
        with _snapshot(), archive.open(rows, "w", force_zip64=True) as member:
            _dump_rows(member)
            stored, version = integrity.stored_files(), _version()
        faults, withdrawn = [], []
        for done, each in enumerate(stored, 1):
            if fault := _copy(each, archive):
                if each.is_wanted():
                    faults.append((each, fault))
                else:
                    withdrawn.append(each.name)
            progress("Copying photos", done, len(stored))
        archive.writestr(MANIFEST, json.dumps({"version": version, "withdrawn": withdrawn}))
    return faults


def restore(archive: ZipFile, progress: Progress) -> None:
    """The files go first and the rows in one transaction, so a failure leaves the site empty."""
    if not {MANIFEST, ROWS} <= set(archive.namelist()):
        raise Refusal("That is not a Tri-Select backup.", "invalid")
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["version"] != _version():
        message = "Another version of Tri-Select made this backup. Restore with it, then upgrade."
        raise Refusal(message, "version")
    _require_empty()
    members = [each for each in archive.infolist() if each.filename.startswith(FILES)]
    for done, member in enumerate(members, 1):
        with archive.open(member) as source:
            content = File(source)
            content.size = member.file_size
            default_storage.save(member.filename.removeprefix(FILES), content)
        progress("Copying photos", done, len(members))
    with transaction.atomic(), archive.open(ROWS) as rows:
        _require_empty()
        _load_rows(rows)
        _drop_withdrawn(manifest["withdrawn"])


class _ExactEncoder(DjangoJSONEncoder):
    def default(self, value: Any) -> Any:
        # Django's own cuts times to milliseconds.
        return value.isoformat() if isinstance(value, datetime) else super().default(value)


def _models() -> list[type[Model]]:
    """Groups and users come first, because other rows name them by their natural keys."""
    models: list[type[Model]] = [Group, User, *apps.get_models()]
    return [each for each in dict.fromkeys(models) if each not in LEFT_OUT and not each._meta.proxy]


def _version() -> list[str]:
    applied = MigrationRecorder(connection).applied_migrations()
    return sorted(name for app, name in applied if app == "tasks_app")


@contextmanager
def _snapshot() -> Iterator[None]:
    """Reads see one moment, and writers carry on. On SQLite, `atomic` would lock them out."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _dump_rows(member: IO[bytes]) -> None:
    text = io.TextIOWrapper(member, "utf-8", newline="\n")
    rows = chain.from_iterable(map(_rows_of, _models()))
    serializers.serialize(
        "jsonl", rows, stream=text, cls=_ExactEncoder, use_natural_foreign_keys=True
    )
    text.detach()


def _rows_of(model: type[Model]) -> Iterator[Model]:
    """A page at a time, as pooled connections have no server-side cursors."""
    rows = model._base_manager.order_by("pk")
    page = list(rows[:500])
    while page:
        yield from page
        page = list(rows.filter(pk__gt=page[-1].pk)[:500])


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
        message = "This install already has accounts or tasks. Restore into an empty one."
        raise Refusal(message, "not_empty")


def _load_rows(member: IO[bytes]) -> None:
    for model in _models():
        model._base_manager.all().delete()  # Such as the invitation for a first admin.
    for row in serializers.deserialize("jsonl", io.TextIOWrapper(member, "utf-8", newline="\n")):
        row.save(force_insert=True)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), _models()):
            cursor.execute(statement)


def _drop_withdrawn(names: list[str]) -> None:
    """Catches up with files that were deleted between the snapshot and their turn to be copied."""
    for start in range(0, len(names), 500):
        batch = names[start : start + 500]
        removal.remove_photos(Photo.objects.filter(original__in=batch))
        removal.remove_photos(Photo.objects.filter(preview__in=batch, original=""))
        for photo in Photo.objects.filter(preview__in=batch):
            Photo.objects.filter(pk=photo.pk).update(preview="", preview_sha256="")
            queue.enqueue(Job.Kind.PREPARE, task=photo.task, photo=photo)
