"""Stores a file so that no failure can leave it behind unaccounted for.

A row is saved before the file, and goes in the transaction that gives the file to its photo. A row
that stays means a crash, or else a database restored from a dump of that very moment. A marker in
the storage tells the two apart, as it is there only until the transaction has committed.
"""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import IO

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import Error as DatabaseError
from django.db import transaction
from django.utils import timezone

from tasks_app.models import PendingFile
from tasks_app.services.base import files
from tasks_app.services.photos import removal

# The request's body is already here, so this only has to outlast one write to the storage.
LONGEST_WRITE = timedelta(minutes=15)


@contextmanager
def storing(name: str, file: IO[bytes]) -> Iterator[None]:
    """The block is the transaction that saves the name. Unless it commits, the file is erased."""
    row = PendingFile.objects.filter(name=name)
    row.create(name=name)
    try:
        default_storage.save(files.marker_of(name), ContentFile(b""))
        file.seek(0)
        default_storage.save(name, file if isinstance(file, File) else File(file))
        with transaction.atomic():
            yield
            if not row.delete()[0]:
                raise OSError(errno.ETIMEDOUT, "The storage took too long to write a file")
    except Exception:
        with suppress(DatabaseError), transaction.atomic():  # Else `erase_abandoned` will.
            row.delete()
            _erase(name)
        raise
    with suppress(OSError):  # The photo is safe, and the sweep clears a marker with no row.
        default_storage.delete(files.marker_of(name))


def erase_abandoned() -> None:
    for row in PendingFile.objects.filter(created_at__lt=timezone.now() - LONGEST_WRITE):
        name = row.name
        never_committed = default_storage.exists(files.marker_of(name))
        with transaction.atomic():
            if row.delete()[0] and never_committed:
                _erase(name)


def _erase(name: str) -> None:
    removal.erase_later([name, files.marker_of(name)], None, [])
