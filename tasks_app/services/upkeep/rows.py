"""The database as JSON lines, which any later version can load into any kind of database."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core import serializers
from django.core.management import call_command
from django.core.management.color import no_style
from django.core.serializers import jsonl
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.db.utils import ConnectionHandler

from tasks_app.services.upkeep import versions

# These rows expire within days, and clients make them again.
LEFT_OUT = (
    "sessions.session",
    "tasks_app.heartbeat",
    "tasks_app.submission",
    "tasks_app.upload",
    "tasks_app.pendingfile",
    "tasks_app.modelpreview",  # Its files are part of the cache.
)


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads see one moment, and writers carry on. On SQLite, `atomic` would lock them out."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def dump(target: IO[bytes]) -> None:
    text = io.TextIOWrapper(target, "utf-8", newline="\n")
    rows = chain.from_iterable(map(_rows_of, _models(apps)))
    serializers.serialize("jsonl", rows, stream=text, cls=_ExactEncoder)
    text.detach()


def load(source: IO[bytes], registry: Apps = apps) -> None:
    """Replaces every row. It needs a transaction, as rows may name later ones."""

    class Rows(jsonl.Deserializer):
        # A private hook, as Django has no public way to read rows into an earlier version's models.
        _get_model_from_node = staticmethod(registry.get_model)

    for model in _models(registry):
        model._base_manager.all().delete()
    for row in Rows(io.TextIOWrapper(source, "utf-8", newline="\n")):
        row.save(force_insert=True)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), _models(registry)):
            cursor.execute(statement)
    ContentType.objects.clear_cache()


@contextmanager
def brought_up_to_date(source: IO[bytes], version: list[versions.Migration]) -> Iterator[IO[bytes]]:
    """An earlier version's rows are loaded into its own tables, migrated, and dumped again."""
    if version == versions.current():
        yield source
        return
    with (
        TemporaryDirectory(dir=settings.DATA_DIR) as folder,
        Path(folder, "rows").open("w+b") as migrated,
    ):
        with _scratch_database(Path(folder, "database")):
            executor = MigrationExecutor(connection)
            executor.loader = MigrationLoader(connection, replace_migrations=False)
            earlier = executor.migrate(version).apps
            with transaction.atomic():
                load(source, earlier)
            call_command("migrate", verbosity=0, skip_checks=True)
            dump(migrated)
        migrated.seek(0)
        yield migrated


@contextmanager
def _scratch_database(path: Path) -> Iterator[None]:
    """It stands in as this thread's default, which is where a data migration's queries go."""
    real = connections["default"]
    options = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    connections["default"] = ConnectionHandler({"default": options})["default"]
    try:
        yield
    finally:
        connection.close()
        connections["default"] = real


class _ExactEncoder(DjangoJSONEncoder):
    def default(self, value: Any) -> Any:
        # Django's own cuts times to milliseconds.
        return value.isoformat() if isinstance(value, datetime) else super().default(value)


def _models(registry: Apps) -> list[type[Model]]:
    models = (each for each in registry.get_models() if not each._meta.proxy)
    return [each for each in models if each._meta.label_lower not in LEFT_OUT]


def _rows_of(model: type[Model]) -> Iterator[Model]:
    """A page at a time, as pooled connections have no server-side cursors."""
    rows = model._base_manager.order_by("pk")
    page = list(rows[:500])
    while page:
        yield from page
        page = list(rows.filter(pk__gt=page[-1].pk)[:500])
