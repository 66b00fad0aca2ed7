"""`triselect align`: a folder of photos of one view, as aligned frames and a video."""

import json
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING

import click

from selection.photos import Photo
from selection.progress import Progress
from selection.progress import counted as reporting
from triselect.commands.copies import jpeg_paths, require_another_folder, require_model
from triselect.commands.options import (
    OUTPUT_FILE,
    OUTPUT_FOLDER,
    folder_argument,
    metadata_option,
    timezone_option,
)
from triselect.commands.selecting import outputs
from triselect.commands.terminal import BadInput, blaming, counted, explained, plain, progress_bar

if TYPE_CHECKING:
    from PIL.Image import Image

    from selection.alignment.time_lapse import TimeLapse
    from selection.threads import Threads

FRAME_LONG_SIDE_PX = 3840
MARK_WITHIN_BYTES = 256
_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command()
@folder_argument
@click.option("--out", required=True, type=OUTPUT_FOLDER, help="The folder for the frames.")
@click.option(
    "--reference",
    metavar="NAME",
    help="The photo to line the others up with. [default: the most typical]",
)
@click.option(
    "--json",
    "json_path",
    type=OUTPUT_FILE,
    help="Write each photo's homography here; - is standard output.",
)
@click.option("--video", type=_FILE, help="Write a time-lapse here, as an MP4 file.")
@click.option("--blur-people", is_flag=True, help="Blur people in the frames and the video.")
@metadata_option
@timezone_option
@explained()
def command(
    folder: Path,
    out: Path,
    reference: str | None,
    json_path: Path | None,
    video: Path | None,
    blur_people: bool,
    metadata: Path | None,
    timezone: tzinfo | None,
) -> None:
    """Line up the photos in FOLDER, and write them as evenly cropped frames.

    A photo that cannot be aligned is left out and named.
    """
    from selection.alignment.time_lapse import BadReference, time_lapse
    from selection.threads import Threads

    photos = _photos_in(folder, out, video, metadata, timezone)
    wanted = _named(photos, folder, reference) if reference else None
    readable = (Path(each.id) for each in photos if not each.record.error)
    targets = {name.as_posix(): path for name, path in jpeg_paths(readable, out).items()}
    _check_outputs(targets, json_path, video, metadata)
    if blur_people:
        require_model()
    threads = Threads()
    with progress_bar("Reading photos") as progress:
        try:
            found = time_lapse(photos, threads, wanted, progress)
        except BadReference as error:
            raise BadInput(str(error)) from error
        _remove_earlier_frames({out, *(path.parent for path in targets.values())})
        _write_frames(found, targets, threads, progress, blur_people=blur_people)
        if json_path:
            outputs.write_text(json_path, _as_json(found, photos))
        if video:
            _write_video(found, targets, video, progress)
    with outputs.messages_aside(json_path):
        for name, cause in found.left_out.items():
            click.echo(plain(f"Left out {name}: {cause}"))
        total, name = counted(len(photos), "photo"), found.reference.id
        click.echo(plain(f"Aligned {len(found.photos):,} of {total} with {name}. Frames: {out}"))
        if video:
            click.echo(plain(f"Video: {video}"))
        if video and (undated := sum(not each.record.taken_at for each in found.photos)):
            click.echo(
                f"No date for {counted(undated, 'photo')}: those play last, in order of name. "
                "--metadata gives dates."
            )


def _photos_in(
    folder: Path, out: Path, video: Path | None, table: Path | None, zone: tzinfo | None
) -> list[Photo]:
    """Without what an earlier run wrote there."""
    from selection.folder import load_folder
    from selection.tables.files import TableError

    require_another_folder(folder, out)
    with blaming(table, TableError):
        photos = load_folder(folder, zone=zone, table=table)

    def is_output(path: Path) -> bool:
        is_frame = path.is_relative_to(out.resolve()) and _is_frame(path)
        return is_frame or (video is not None and path == video.resolve())

    if photos := [each for each in photos if not is_output((folder / each.id).resolve())]:
        return photos
    raise BadInput(f"No photos were found in {folder}")


def _named(photos: Sequence[Photo], folder: Path, name: str) -> Photo:
    """By its path from the folder or from here. Failing that, by its file's name or stem."""
    given = Path(name)
    within, from_here, plain_name = (folder / given).resolve(), given.resolve(), given.name.lower()
    found = (
        [each for each in photos if each.id == given.as_posix()]
        or [each for each in photos if (folder / each.id).resolve() in (within, from_here)][:1]
        or [each for each in photos if Path(each.id).name.lower() == plain_name]
        or [each for each in photos if Path(each.id).stem.lower() == plain_name]
    )
    if not found:
        raise BadInput(f"{folder} has no photo called {name}")
    if len(found) > 1:
        raise BadInput(f"{len(found):,} photos are called {name}. Name one, such as {found[0].id}")
    return found[0]


def _is_frame(path: Path) -> bool:
    from selection.alignment.frames import MARK

    if not path.is_file():
        return False
    with path.open("rb") as file:
        return MARK in file.read(MARK_WITHIN_BYTES)


def _check_outputs(
    targets: dict[str, Path], json_path: Path | None, video: Path | None, table: Path | None
) -> None:
    """Fails now rather than after the work, and never overwrites a photo."""
    for path in targets.values():
        if path.exists() and not _is_frame(path):
            raise BadInput(f"{path} is no frame of an earlier run, and will not be overwritten")
    if video and video.suffix.lower() != ".mp4":
        raise BadInput(f"The video is an MP4 file, so {video} must end in .mp4")
    outputs.check_text_outputs([table], json_path)
    if video:
        video.parent.mkdir(parents=True, exist_ok=True)


def _write_frames(
    found: "TimeLapse",
    targets: dict[str, Path],
    threads: "Threads",
    progress: Progress,
    *,
    blur_people: bool,
) -> None:
    from selection.alignment.frames import encode_frame

    size = found.layout.size(FRAME_LONG_SIDE_PX)

    def write(at: int) -> None:
        path = targets[found.photos[at].id]
        path.parent.mkdir(parents=True, exist_ok=True)
        frame = found.frame(at, size)
        path.write_bytes(encode_frame(_blurred(frame) if blur_people else frame))

    count = len(found.photos)
    list(reporting(threads.map(write, range(count)), "Writing frames", count, progress))


def _remove_earlier_frames(folders: set[Path]) -> None:
    """They would not fit the new ones, and may show a photo that has since been taken out."""
    for path in [path for folder in folders for path in folder.glob("*.jp*g")]:
        if _is_frame(path):
            path.unlink()


def _blurred(frame: "Image") -> "Image":
    from selection.blur import blurred
    from selection.visual.people import find_people

    return blurred(frame, find_people(frame))


def _write_video(
    found: "TimeLapse", frames: dict[str, Path], path: Path, progress: Progress
) -> None:
    from PIL import Image as pillow

    from selection.alignment import video

    def captioned() -> Iterator[tuple["Image", str]]:
        for photo in reporting(found.photos, "Writing the video", len(found.photos), progress):
            with pillow.open(frames[photo.id]) as frame:
                yield frame, video.caption_of(photo.record.taken_at)

    video.write_video(path, captioned(), found.layout.size(video.LONG_SIDE_PX), len(found.photos))


def _as_json(found: "TimeLapse", photos: Sequence[Photo]) -> str:
    rows = [
        {"file": each.id, "homography": None, "reason": found.left_out[each.id]}
        if each.id in found.left_out
        else {"file": each.id, "homography": found.homographies[each.id].round(12).tolist()}
        for each in photos
    ]
    return json.dumps({"reference": found.reference.id, "photos": rows}, indent=1) + "\n"
