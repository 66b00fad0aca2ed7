"""Takes deleted rows out of SQLite's files.

`secure_delete` overwrites a row where it stands. Earlier copies stay in the write-ahead log, and a
few in the unused space of pages that were split or merged.
"""

from django.db import connection

# Writers are held up while this waits for a reader, and a backup reads for a long time.
WAIT_FOR_READERS_MS = 200


def empty_log() -> None:
    """Call it in a thread of its own, as it shortens the connection's busy timeout."""
    _on_sqlite(f"PRAGMA busy_timeout={WAIT_FOR_READERS_MS}", "PRAGMA wal_checkpoint(TRUNCATE)")


def rebuild() -> None:
    """Writes the whole database again, and nothing else can write meanwhile."""
    _on_sqlite("VACUUM")
    empty_log()


def _on_sqlite(*statements: str) -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)
