from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from triselect import startup
from triselect.terminal import plain, progress_bar

if TYPE_CHECKING:
    from tasks_app.services.upkeep.integrity import StoredFile


@click.command("verify")
@startup.data_option
def command() -> None:
    """Check every stored original and preview against its hash. Exits with 1 on any fault."""
    with startup.plain_errors():
        startup.load_install()
        from tasks_app.services.upkeep import integrity, orphans

        stored = integrity.stored_files()
        with progress_bar("Checking") as progress:
            faults = list(integrity.faults(stored, progress))
        unclaimed = orphans.unclaimed({each.name for each in stored})
    for name in unclaimed:
        click.echo(f"kept, but in no task: {plain(name)}")
    click.echo(f"{len(stored) - len(faults):,} of {len(stored):,} files are intact.")
    report(faults)


def report(faults: Sequence[tuple["StoredFile", str]]) -> None:
    for stored, fault in faults:
        click.echo(f"{fault}: {stored.name} (photo {stored.photo_id})")
    if faults:
        raise click.ClickException(
            "If this is the site's storage (--data, S3_BUCKET), copy the files above back from an "
            "earlier backup."
        )
