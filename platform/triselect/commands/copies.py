"""What `align` and `blur` share: each writes a JPEG for every photo of a folder."""

from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path

import click

from triselect.commands.terminal import BadInput, plain


def require_another_folder(folder: Path, out: Path) -> None:
    if out.exists() and out.samefile(folder):
        raise BadInput("--out is the folder of the originals. Name another.")


def jpeg_paths(names: Iterable[Path], out: Path) -> dict[Path, Path]:
    """For each path within a folder, one under `out` with the same subfolder and stem.

    Phones save a HEIC and a JPEG under one stem, and some disks ignore case.
    """
    paths, taken = {}, set[str]()
    for name in sorted(names, key=lambda each: each.suffix.lower() != ".jpg"):
        endings = chain([".jpg", ".jpeg"], (f"-{number}.jpg" for number in count(3)))
        choices = (out / name.with_name(name.stem + ending) for ending in endings)
        paths[name] = next(each for each in choices if str(each).casefold() not in taken)
        taken.add(str(paths[name]).casefold())
    return paths


def require_model() -> None:
    from selection.visual import model

    try:
        model.install()
    except model.ModelMissing as error:
        raise click.ClickException(plain(f"Nothing was written. {error}")) from error
    if model.session() is None:
        raise click.ClickException("Nothing was written: the image model could not be loaded.")
