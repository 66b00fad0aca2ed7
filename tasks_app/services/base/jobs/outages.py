"""Tells an outage of the database or storage, which passes, from a bug or a bad photo."""

import errno

from django.contrib.auth.models import User
from django.db import InterfaceError, OperationalError

from tasks_app.models import Campaign, Photo, Task, Volunteer

NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# Each as SQLite names it, and as PostgreSQL numbers it.
DISK_FULL = ("SQLITE_FULL", "53100")
BUSY = ("SQLITE_BUSY", "40P01", "55P03")
POINTS_AT_NOTHING = ("SQLITE_CONSTRAINT_FOREIGNKEY", "23503")
DELETABLE = (User, Volunteer, Campaign, Task, Photo)


def is_outage(error: BaseException) -> bool:
    """The database or the storage is away, busy or full."""
    if isinstance(error, OSError):
        return error.errno not in (None, errno.ENOENT, errno.EINVAL, errno.ENAMETOOLONG)
    return isinstance(error, OperationalError | InterfaceError)


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in NO_SPACE
    return _database_code(error) in DISK_FULL


def is_busy(error: BaseException) -> bool:
    """The database is there, but another writer was in the way."""
    return _database_code(error) in BUSY


def is_deleted_meanwhile(error: BaseException) -> bool:
    """A row that was there when the work began is not there now."""
    is_missing = any(isinstance(error, model.DoesNotExist) for model in DELETABLE)
    return is_missing or _database_code(error) in POINTS_AT_NOTHING


def _database_code(error: BaseException) -> str | None:
    cause = error.__cause__
    return getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None)
