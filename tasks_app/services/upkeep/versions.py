"""The version of a database, or of a backup's rows, is the last migration of each app."""

from collections.abc import Iterable

from django.db import connection
from django.db.migrations.loader import MigrationLoader

from tasks_app.errors import Refusal

Migration = tuple[str, str]


def current() -> list[Migration]:
    return list(MigrationLoader(None).graph.leaf_nodes())


def is_behind() -> bool:
    loader = MigrationLoader(connection)
    require_known(
        (each for each in loader.applied_migrations if each[0] == "tasks_app"), "database"
    )
    return not set(loader.graph.leaf_nodes()) <= set(loader.applied_migrations)


def require_known(migrations: Iterable[Migration], what: str) -> None:
    """Older code would drop the columns that it has not heard of."""
    if not set(migrations) <= set(MigrationLoader(None).disk_migrations):
        raise newer(what)


def newer(what: str) -> Refusal:
    return Refusal(f"A newer version of Tri-Select made this {what}. Upgrade first.", "version")
