from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from triselect import startup
from triselect.commands.terminal import plain, progress_bar

if TYPE_CHECKING:
    from tasks_app.services.upkeep.integrity import StoredFile


@click.command("verify")
@startup.data_option
@click.option(
    "--delete-unaccounted",
    is_flag=True,
    help="Delete the photos' files that the database does not know.",
)
def command(delete_unaccounted: bool) -> None:
    """Check every stored original and preview against its hash and the database.

    Exits with 1 on any fault.
    """
    with startup.plain_errors():
        startup.load_install()
        from django.core.files.storage import default_storage

        from tasks_app.services.upkeep import integrity, orphans

        stored = integrity.stored_files()
        with progress_bar("Checking") as progress:
            faults = list(integrity.faults(stored, progress))
        unaccounted = orphans.unaccounted()
        if delete_unaccounted:
            for name in unaccounted:
                default_storage.delete(name)
    for name in unaccounted:
        click.echo(f"{'deleted' if delete_unaccounted else 'kept, but in no task'}: {plain(name)}")
    click.echo(f"{len(stored) - len(faults):,} of {len(stored):,} files are intact.")
    report(faults)
    if unaccounted and not delete_unaccounted:
        raise click.ClickException(
            "The database does not know the files above. If it is this site's latest, delete them "
            "with --delete-unaccounted."
        )


def report(faults: Sequence[tuple["StoredFile", str]]) -> None:
    for stored, fault in faults:
        owner = f"photo {stored.photo_id}" if stored.photo_id else "a basemap"
        click.echo(f"{fault}: {stored.name} ({owner})")
    if faults:
        raise click.ClickException(
            "If this is the site's storage (--data, S3_BUCKET), copy the files above back from an "
            "earlier backup."
        )
