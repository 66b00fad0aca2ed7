"""The arguments and kinds of path that several commands take."""

from datetime import tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import click

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path)
OUTPUT_FOLDER = click.Path(file_okay=False, writable=True, path_type=Path)


def _parse_zone(context: click.Context, option: click.Parameter, name: str | None) -> tzinfo | None:
    from selection.metadata.zones import parse_offset

    if name is None:
        return None
    try:
        return parse_offset(name) or ZoneInfo(name)
    except (ValueError, OSError, ZoneInfoNotFoundError):
        raise click.BadParameter(f"{name!r} is not a zone like Asia/Shanghai or +08:00") from None


folder_argument = click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
metadata_option = click.option(
    "--metadata",
    type=INPUT_FILE,
    help="A GPX track, or a table of places and times, for untagged photos.",
)
timezone_option = click.option(
    "--timezone",
    metavar="ZONE",
    callback=_parse_zone,
    help="For clocks that name no zone and no place. [default: a task's zone, else UTC]",
)
