"""`triselect inspect`: what is read from each photo, as a table or JSON."""

import json
from collections.abc import Iterator
from pathlib import Path
from zoneinfo import ZoneInfo

import click

from selection.folder import find_photos, printable_name, read_path


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True)
def command(paths: tuple[Path, ...], as_json: bool) -> None:
    """Show what is read from each photo."""
    click.echo(json.dumps([read_path(p, printable_name(p)).to_json() for p in paths]))
