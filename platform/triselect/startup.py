"""What the commands that use the database share."""

import gc
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from triselect import data_folder


def _use_folder(context: click.Context, option: click.Parameter, folder: Path | None) -> None:
    if folder:
        os.environ["TRISELECT_DATA"] = str(folder.resolve())


data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="TRISELECT_DATA",
    expose_value=False,
    callback=_use_folder,
    help="The folder for the database and photos.  [default: ./triselect-data]",
)


def load_django() -> None:
    os.umask(0o077)  # The database and the mail hold tokens, whoever may enter their folder.
    # At the default of 700, starting up and loading a large task's photos set off many collections.
    gc.set_threshold(50_000)
    import django

    import triselect.celery  # noqa: F401 - names the settings, and is the app that services wake

    django.setup()
    logging.captureWarnings(True)  # Or they would break up a log of JSON lines.


@contextmanager
def plain_errors() -> Iterator[None]:
    """A refusal, a wrong setting or an outage ends a command with one line, not a traceback."""
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError, connection

    from tasks_app.errors import Refusal

    try:
        yield
    except DatabaseError as error:
        name = connection.settings_dict["NAME"]
        raise click.ClickException(f"Cannot use the database {name}: {error}") from error
    except OSError as error:
        named = error.filename and f"Cannot use {error.filename}: {error.strerror}."
        raise click.ClickException(named or str(error)) from error
    except (Refusal, ImproperlyConfigured) as error:
        raise click.ClickException(str(error)) from error


def load_install() -> None:
    """For a command that only reads: a mistyped --data must not pass for an empty site."""
    database = data_folder.location() / data_folder.DATABASE_NAME
    if not os.environ.get("DATABASE_URL") and not database.exists():
        raise click.ClickException(f"There is no site in {database.parent}. Check --data.")
    load_django()
    from django.db import connection

    from tasks_app.services.upkeep import versions

    _reach_database()
    if versions.is_behind():
        raise click.ClickException(
            f"{connection.settings_dict['NAME']} is not the database of this version of "
            "Tri-Select. Check --data or DATABASE_URL; after an upgrade, start the site once."
        )


def migrate() -> None:
    """Web servers that start together take turns."""
    from django.core.management import call_command
    from django.db import connection

    from tasks_app.services.upkeep import versions

    _reach_database()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_advisory_lock(hashtext('triselect.migrate'))")
        if versions.is_behind():
            call_command("migrate", verbosity=0, skip_checks=True)
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_advisory_unlock_all()")
    connection.close()


def _reach_database() -> None:
    """The pool would wait ten seconds, and then not say that the password is wrong."""
    from django.db import connection

    if connection.vendor == "postgresql":
        import psycopg

        with connection.wrap_database_errors:
            psycopg.connect(**connection.get_connection_params()).close()
