"""`triselect blur`: copies of a folder's photos with people blurred."""

import sys
from multiprocessing.pool import ThreadPool
from pathlib import Path
from uuid import uuid4

import click

from selection.blur import blurred
from selection.folder import find_photos, printable_name, read_path
from selection.imaging import UnreadablePhoto, decode, encode_preview
from triselect.commands.copies import jpeg_paths, require_another_folder, require_model
from triselect.commands.options import OUTPUT_FOLDER, folder_argument
from triselect.commands.terminal import counted, explained, plain, progress_bar

QUALITY = 93
PHOTOS_AT_ONCE = 4  # Each is held at its full size.


@click.command()
@folder_argument
@click.option("--out", required=True, type=OUTPUT_FOLDER, help="Where the copies go.")
@explained()
def command(folder: Path, out: Path) -> None:
    """Write each photo in FOLDER as an upright JPEG, with people blurred and no metadata.

    Look through the copies before you publish them. The exit status is 1 when none was written.
    """
    targets, refused = _plan(folder, out)
    require_model()
    blurs = []
    with ThreadPool(PHOTOS_AT_ONCE) as pool, progress_bar("Blurring") as progress:
        copies = {path: pool.apply_async(_write_copy, (path, targets[path])) for path in targets}
        for done, (path, copy) in enumerate(copies.items(), 1):
            try:
                blurs.append(copy.get())
            except (UnreadablePhoto, OSError, MemoryError) as error:
                refused[path] = str(error) or "There is not enough memory for it"
            progress("Blurring", done, len(targets))
    for path, why in sorted(refused.items()):
        click.echo(plain(f"Left out {printable_name(path.relative_to(folder))}: {why}"), err=True)
    if not blurs:
        raise click.ClickException("No photo could be blurred." if refused else "No photos found.")
    written, found = counted(len(blurs), "photo"), f"{sum(blurs):,}"
    click.echo(plain(f"Wrote {written} to {out}. Something was blurred in {found}."))


def _plan(folder: Path, out: Path) -> tuple[dict[Path, Path], dict[Path, str]]:
    """Where each photo's copy goes, and why the other files get none."""
    require_another_folder(folder, out)
    is_inside = out.resolve().is_relative_to(folder.resolve())
    readable, refused = [], {}
    for path in find_photos(folder):
        if is_inside and path.resolve().is_relative_to(out.resolve()):
            continue  # An earlier run's copy.
        if error := read_path(path, path.name).error:
            refused[path] = error
        else:
            readable.append(path.relative_to(folder))
    return {folder / name: each for name, each in jpeg_paths(readable, out).items()}, refused


def _write_copy(path: Path, target: Path) -> bool:
    """Returns whether anything was blurred."""
    from selection.visual.people import find_people

    with path.open("rb") as file:
        image = decode(file, sys.maxsize)
    regions = find_people(image)
    content = encode_preview(blurred(image, regions), QUALITY)
    # A copy has no metadata to tell it from an original, so no file is ever replaced.
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{uuid4().hex}")
        draft.write_bytes(content)
        draft.replace(target)
    elif target.read_bytes() != content:
        raise FileExistsError(f"{target} is another file, which was kept")
    return bool(regions)
