"""What the commands that read photos share: errors and tidy output."""

import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from selection.progress import Progress, no_progress
from selection.task import TaskError

# Control codes, broken characters, and the marks that turn text round.
_UNPRINTABLE = re.compile(r"[\0-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


class BadInput(click.ClickException):
    exit_code = 2

    def __init__(self, message: str) -> None:
        super().__init__(plain(message))


@contextmanager
def explained() -> Iterator[None]:
    """Turns a refused task or a failed file operation into a message and an exit code."""
    try:
        yield
    except TaskError as error:
        raise BadInput(str(error)) from error
    except BrokenPipeError:
        raise
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise click.ClickException(plain(f"{where}{error.strerror or error}")) from error


@contextmanager
def blaming(path: Path | None, *faults: type[Exception]) -> Iterator[None]:
    """Names the file in which one of these faults was found."""
    try:
        yield
    except faults as error:
        raise BadInput(f"{path}: {error}") from error


def plain(text: str) -> str:
    """A file's name may hold escape sequences or line breaks, which must not reach a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def echo_table(header: Sequence[str], rows: Sequence[Sequence[object]], align: str) -> None:
    """`align` holds `<` or `>` for each column.

    Loading rich or tabulate for this would add a tenth to the time of a cached run.
    """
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
