import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import click

from triselect import startup
from triselect.commands.terminal import plain, progress_bar


@click.command("restore")
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@startup.data_option
def command(archive: Path) -> None:
    """Load a backup into an empty install, which may be serving.

    The backup may come from an earlier version, and from another kind of database or storage.
    """
    from django.core.exceptions import SuspiciousFileOperation

    try:
        with startup.plain_errors(), ZipFile(archive) as opened:
            startup.load_django()
            startup.migrate()
            from tasks_app.models import Photo, Task
            from tasks_app.services.upkeep import backups

            with progress_bar("Reading the backup") as progress:
                backups.restore(opened, progress)
    except (BadZipFile, zlib.error, SuspiciousFileOperation) as error:
        message = f"{archive} is damaged, or is not a backup ({error}). Nothing was restored."
        raise click.ClickException(plain(message)) from error
    click.echo(f"Restored. Tasks: {Task.objects.count():,}. Photos: {Photo.objects.count():,}.")
