"""Writers to one campaign, or to one task outside any, take its lock before they touch a row.

So they cannot deadlock on its photos and tasks, and none writes to what has been deleted.
SQLite's transactions already take turns, so there it only checks for deletion.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from tasks_app.access import Scope
from tasks_app.models import Photo, Task

# Keys are shared out among this many locks, as PostgreSQL has room for only a few thousand.
LOCKS = 1024


@contextmanager
def alone_in(scope: Scope | None, *others: Scope | None) -> Iterator[None]:
    """A transaction for changing many rows. Raises `DoesNotExist` if a scope was deleted."""
    scopes = [each for each in (scope, *others) if each]
    with transaction.atomic():
        take(map(key_of, scopes))
        for each in scopes:
            _require_living(each)
        yield


@contextmanager
def beside_others_in(scope: Scope) -> Iterator[None]:
    """As `alone_in`, for adding one photo. Never take `alone_in` inside it."""
    with transaction.atomic():
        take([key_of(scope)], shared=True)
        _require_living(scope)
        yield


def take(keys: Iterable[UUID | None], *, shared: bool = False) -> None:
    """Holds the locks until the transaction ends. Take all that it needs in one call."""
    if connection.vendor != "postgresql":
        return
    function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
    with connection.cursor() as cursor:
        for number in sorted({key.int % LOCKS for key in keys if key}):
            cursor.execute(f"SELECT {function}(0, %s)", [number])


def key_of(scope: Scope) -> UUID:
    return (scope.campaign_id if isinstance(scope, Task) else None) or scope.pk


def keys_of(photos: QuerySet[Photo]) -> Iterable[UUID | None]:
    key = Coalesce("task__campaign", "task", "campaign")
    return photos.order_by().values_list(key, flat=True).distinct()


def _require_living(scope: Scope) -> None:
    type(scope).objects.values("pk").get(pk=scope.pk)
