"""Lays out a COLMAP project from the picks, and has it solved within limits of time and memory."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from selection.imaging import UnreadablePhoto, decode, encode_preview
from selection.photos import Photo
from selection.progress import Progress, counted, no_progress
from selection.reconstruction import HOW_TO_INSTALL, BuildError, Limits, is_installed
from selection.reconstruction.workspace import Preview, Shot, Workspace
from selection.structure import MIN_MODEL_PHOTOS

LONG_SIDE_PX, QUALITY = 1600, 92
MAX_PHOTOS = 500
MAX_FOV_DEG = 130  # Wider than this, a picture is a panorama or a fisheye's.
LOOK_EVERY_S = 0.2


def build(
    photos: Mapping[str, Photo],
    pairs: Iterable[Sequence[str]],
    project: Path,
    limits: Limits,
    progress: Progress = no_progress,
) -> Preview:
    """`photos` is keyed by names for `images/`, with no spaces. `pairs` holds their ids.

    Leaves images/, pairs.txt, sparse/ and points.ply in `project`. Raises `BuildError`.
    """
    if not is_installed():
        raise BuildError(HOW_TO_INSTALL)
    if len(photos) > MAX_PHOTOS:
        raise BuildError(
            f"A preview takes at most {MAX_PHOTOS} picks, not {len(photos):,}. Set a budget."
        )
    if len(photos) < MIN_MODEL_PHOTOS:
        return Preview()
    deadline = time.monotonic() + limits.minutes * 60
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(project, Path(scratch))
        workspace.images.mkdir(parents=True)
        shots = list(_copied(photos, workspace.images, progress))
        workspace.write_shots(shots)
        workspace.pairs.write_bytes(pair_list(pairs, {shot.id: shot.name for shot in shots}))
        _solve(workspace, limits, deadline, progress)
        return Preview.from_json(workspace.preview.read_text())


def pair_list(pairs: Iterable[Sequence[str]], names: Mapping[str, str]) -> bytes:
    """COLMAP's format: two names on a line, with a space between."""
    named = ([names[end] for end in pair if end in names] for pair in pairs)
    return "".join(f"{' '.join(pair)}\n" for pair in named if len(pair) == 2).encode()


def picture_for_model(photo: Photo) -> tuple[bytes, tuple[int, int]]:
    """An upright JPEG and its size. COLMAP reads neither HEIC nor a turn that is only a tag."""
    with photo.open() as file:
        image = decode(file, LONG_SIDE_PX)
    return encode_preview(image, QUALITY), image.size


def _copied(photos: Mapping[str, Photo], folder: Path, progress: Progress) -> Iterator[Shot]:
    for name, photo in counted(photos.items(), "Copying photos", len(photos), progress):
        try:
            jpeg, size = picture_for_model(photo)
        except (UnreadablePhoto, FileNotFoundError):
            continue  # It will be named among those that did not register.
        (folder / name).write_bytes(jpeg)
        record = photo.record
        fov_deg = record.fov_deg if (record.fov_deg or 0) < MAX_FOV_DEG else None
        yield Shot(photo.id, name, *size, fov_deg, record.position)


def _solve(workspace: Workspace, limits: Limits, deadline: float, progress: Progress) -> None:
    steps, errors = workspace.scratch / "steps", workspace.scratch / "errors"
    arguments = map(str, (workspace.project, workspace.scratch, limits.threads))
    command = [sys.executable, "-P", "-m", "selection.reconstruction.solving", *arguments]
    with (
        steps.open("wb") as out,
        errors.open("wb") as err,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out, stderr=err) as solver,
    ):
        try:
            with suppress(psutil.NoSuchProcess):
                _watch(solver, steps, limits, deadline, progress)
        except BaseException:
            solver.kill()
            raise
    if not workspace.preview.exists():
        cause = RuntimeError(errors.read_text(errors="replace")[-2000:])
        raise BuildError("COLMAP stopped before it had a model.") from cause


def _watch(
    solver: subprocess.Popen[bytes],
    steps: Path,
    limits: Limits,
    deadline: float,
    progress: Progress,
) -> None:
    process = psutil.Process(solver.pid)
    while solver.poll() is None:
        if time.monotonic() > deadline:
            raise BuildError(f"The model took longer than the limit of {limits.minutes:g} minutes.")
        if process.memory_info().rss > limits.memory_mb * 1_000_000:
            raise BuildError(f"The model needed more than the limit of {limits.memory_mb:,} MB.")
        if whole_lines := steps.read_text().split("\n")[:-1]:
            progress(*json.loads(whole_lines[-1]))
        time.sleep(LOOK_EVERY_S)
