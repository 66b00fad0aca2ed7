"""Tells a fault of the surroundings, which passes by itself, from a fault of the work in hand."""

import errno

from django.db import InterfaceError, OperationalError

NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
POSTGRESQL_DISK_FULL = "53100"


def is_outage(error: BaseException) -> bool:
    """The database or the storage is away, busy or full."""
    if isinstance(error, OSError):
        return error.errno not in (None, errno.ENOENT, errno.EINVAL, errno.ENAMETOOLONG)
    return isinstance(error, OperationalError | InterfaceError)


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in NO_SPACE
    cause = error.__cause__
    return (
        getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(cause, "sqlstate", None) == POSTGRESQL_DISK_FULL
    )
