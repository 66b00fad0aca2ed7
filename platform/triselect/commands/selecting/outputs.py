"""Writing results, without ever harming an input."""

import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from itertools import count
from pathlib import Path

import click

from selection.file_hashes import hash_file
from selection.photos import Photo
from triselect.commands.selecting.request import Request
from triselect.commands.terminal import BadInput

STANDARD_OUTPUT = Path("-")


def check_outputs(request: Request, *paths: Path | None, read: Sequence[Path | None] = ()) -> None:
    check_text_outputs([request.task_file, request.table, *read], *paths)


def check_text_outputs(sources: Sequence[Path | None], *paths: Path | None) -> None:
    """Fails now rather than after the run, and makes the folders that the files go in."""
    outputs = [path for path in paths if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise BadInput("Two results cannot go to the same file")
    inputs = [path for path in sources if path]
    for path in outputs:
        if path.is_file() and (any(map(path.samefile, inputs)) or _is_binary(path)):
            raise BadInput(f"{path} is an input or holds no text, and will not be overwritten")
        path.parent.mkdir(parents=True, exist_ok=True)
        if not (path == STANDARD_OUTPUT or path.exists() or os.access(path.parent, os.W_OK)):
            raise BadInput(f"{path} cannot be made: the folder is read-only")


def _is_binary(path: Path) -> bool:
    """True of every kind of photo, the RAW and the damaged too."""
    with path.open("rb") as file:
        return b"\0" in file.read(4096)


def messages_aside(*paths: Path | None) -> AbstractContextManager[object]:
    """Sends messages to standard error while a result goes to standard output."""
    return redirect_stdout(sys.stderr) if STANDARD_OUTPUT in paths else nullcontext()


def write_text(path: Path, text: str) -> None:
    with click.open_file(path, "wb") as file:
        file.write(text.encode(errors="backslashreplace"))


def without_earlier_copies(photos: Sequence[Photo], folder: Path, out: Path) -> list[Photo]:
    """With `out` inside the folder, the last run's copies are not new photos."""
    if not out.resolve().is_relative_to(folder.resolve()):
        return list(photos)
    prefix = f"{out.resolve().relative_to(folder.resolve()).as_posix()}/"
    elsewhere = {photo.sha256 for photo in photos if not photo.id.startswith(prefix)}
    return [
        each for each in photos if not (each.id.startswith(prefix) and each.sha256 in elsewhere)
    ]


def copy_picks(picks: Sequence[Photo], out: Path) -> set[Path]:
    """Copies each pick under its own name, or `NAME-2` when another file has that name."""
    copies: set[Path] = set()
    for photo in picks:
        name = Path(photo.record.file)
        for number in count(1):
            copy = out / (name.name if number == 1 else f"{name.stem}-{number}{name.suffix}")
            if (copy.is_file() and hash_file(copy) == photo.sha256) or _create(copy, photo):
                copies.add(copy)
                break
    return copies


def _create(path: Path, photo: Photo) -> bool:
    try:
        copy = path.open("xb")
    except FileExistsError:
        return False
    try:
        with copy, photo.open() as original:
            shutil.copyfileobj(original, copy)
            times = os.fstat(original.fileno())
    except BaseException:
        path.unlink()
        raise
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    return True
