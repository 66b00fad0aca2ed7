"""What the commands that read photos share: a time zone option, and text fit for a terminal."""

import sys
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import tzinfo

import click

from selection.methods import Progress, no_progress


def plain(text: str) -> str:
    """A file's name may hold escape sequences or line breaks, which must not reach a terminal."""
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cs") or _turns(char) else char
        for char in text
    )


def _turns(char: str) -> bool:
    return unicodedata.bidirectional(char) in ("RLO", "LRO", "RLE", "LRE", "RLI", "LRI")


def echo_table(header: Sequence[str], rows: Sequence[Sequence[object]], align: str) -> None:
    """`align` holds `<` or `>` for each column. Importing rich would add a tenth of a second."""
    lines = [[plain(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = (
            format(cell, f"{side}{max(1, width - _width(cell) + len(cell))}")
            for cell, side, width in zip(line, align, widths, strict=True)
        )
        click.secho("  ".join(cells).rstrip(), bold=number == 0)
    click.echo()


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(unicodedata.combining(char) > 0 for char in text)


@contextmanager
def progress_bar(first_label: str) -> Iterator[Progress]:
    """One line on standard error that follows the work, and only when a person is watching."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        console=console.Console(stderr=True),
        transient=True,
    ) as bar:
        line = bar.add_task(first_label, total=None)
        yield lambda label, done, total: bar.update(
            line, description=label, completed=done, total=total
        )


def parse_zone(context: click.Context, option: click.Parameter, name: str | None) -> tzinfo | None:
    """The callback of a `--timezone` option."""
    from datetime import datetime
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    if name is None:
        return None
    try:
        return datetime.strptime(name, "%z").tzinfo if name[:1] in "+-" else ZoneInfo(name)
    except (ValueError, OSError, ZoneInfoNotFoundError):
        raise click.BadParameter(f"{name!r} is not a zone like Asia/Shanghai or +08:00") from None
