import os
import tempfile
from pathlib import Path

import click

from triselect import startup
from triselect.commands.terminal import plain, progress_bar
from triselect.commands.verify import report


@click.command("backup")
@click.argument("archive", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace ARCHIVE once the new one is whole.")
@startup.data_option
def command(archive: Path, overwrite: bool) -> None:
    """Save the database and the photos to one ZIP file. The site can go on serving.

    Exits with 1 if a stored photo is missing or changed. All the rest is saved even so, and beside
    an earlier ARCHIVE, which may hold the last good copy.
    """
    if archive.exists() and not overwrite:
        shown = plain(str(archive))
        raise click.ClickException(f"{shown} exists. Choose another name, or pass --overwrite.")
    if not archive.parent.is_dir():
        raise click.ClickException(f"There is no folder {plain(str(archive.parent))}.")
    with startup.plain_errors():
        startup.load_install()
        from tasks_app.services.upkeep import backups

        handle, draft = tempfile.mkstemp(dir=archive.parent, prefix=f".{archive.name}.")
        try:
            with os.fdopen(handle, "wb") as file, progress_bar("Copying the database") as progress:
                faults = backups.write(file, progress)
                file.flush()
                os.fsync(handle)
            if faults and archive.exists():
                archive = archive.with_stem(f"{archive.stem}-incomplete")
            Path(draft).replace(archive)
        finally:
            Path(draft).unlink(missing_ok=True)
        click.echo(f"Saved {plain(str(archive))} ({archive.stat().st_size / 1e6:,.1f} MB).")
        report(faults)
