"""`triselect fetch-model`: gets the image model ready before the first selection needs it."""

from pathlib import Path

import click

from triselect.commands.terminal import explained, plain


@click.command("fetch-model")
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@explained()
def command(folder: Path | None) -> None:
    """Download the image model, into FOLDER or else this user's data folder.

    For a machine with no internet, copy FOLDER there and name it in TRISELECT_MODEL.
    """
    from selection.visual import model

    try:
        click.echo(plain(f"The image model is ready: {model.install(folder)}"))
    except model.ModelMissing as error:
        raise click.ClickException(str(error)) from error
