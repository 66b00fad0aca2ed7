"""COLMAP's steps, in a process of their own, which can be stopped and whose crash harms no other.

`python -m selection.reconstruction.solving PROJECT SCRATCH THREADS` prints a JSON line for each
step of progress, and ends at once when its standard input closes.
"""

import json
import math
import os
import sys
import threading
from collections import defaultdict
from pathlib import Path

import numpy as np
import pycolmap

from selection.progress import Progress
from selection.reconstruction.placing import place
from selection.reconstruction.workspace import Camera, Preview, Shot, Workspace
from selection.sectors import STEEP_PITCH_DEG
from selection.structure import MIN_MODEL_PHOTOS

MAX_FEATURES = 4000
PHOTOS_PER_STEP, PAIRS_PER_STEP = 8, 150
POINTS_SHOWN = 6000
ERRORS_ONLY = 2
LOW_PRIORITY = 10
# COLMAP's defaults polish a model for dense matching. A preview needs far fewer rounds of that.
QUICK_MAPPING = {
    "ba_global_frames_ratio": 1.4,
    "ba_global_points_ratio": 1.4,
    "ba_global_max_num_iterations": 25,
    "ba_global_max_refinements": 2,
    "ba_local_max_num_iterations": 10,
    "ba_local_max_refinements": 1,
}


def solve(workspace: Workspace, threads: int, progress: Progress) -> Preview:
    shots, database = workspace.read_shots(), workspace.scratch / "database.db"
    _find_features(workspace, database, shots, threads, progress)
    _match(workspace, database, threads, progress)
    models = _map(workspace, database, len(shots), threads, progress)
    by_name = {shot.name: shot for shot in shots}
    origins = [_put_in_place(model, by_name) for model in models]
    for number, model in enumerate(models):
        folder = workspace.project / "sparse" / str(number)
        folder.mkdir(parents=True)
        model.write(folder)
    if not models:
        return Preview()
    models[0].export_PLY(workspace.project / "points.ply")
    return Preview(
        models=[[by_name[image.name].id for image in _solved(model)] for model in models],
        origin=origins[0],
        cameras=[_camera(by_name[image.name].id, image) for image in _solved(models[0])],
        point_count=models[0].num_points3D(),
        points=_from_above(models[0]),
    )


def _find_features(
    workspace: Workspace, database: Path, shots: list[Shot], threads: int, progress: Progress
) -> None:
    pycolmap.Database.open(database).close()
    by_lens = defaultdict(list)
    for shot in shots:
        by_lens[shot.width_px, shot.height_px, shot.fov_deg].append(shot.name)
    for (width, height, fov_deg), names in by_lens.items():
        mode, lens = pycolmap.CameraMode.PER_IMAGE, pycolmap.ImageReaderOptions()
        if fov_deg:
            focal_px = width / 2 / math.tan(math.radians(fov_deg / 2))
            mode, lens.camera_params = (
                pycolmap.CameraMode.SINGLE,
                f"{focal_px},{width / 2},{height / 2},0",
            )
        pycolmap.import_images(database, workspace.images, mode, names, lens)
    options = pycolmap.FeatureExtractionOptions(num_threads=threads)
    options.sift.max_num_features = MAX_FEATURES
    for done in range(0, len(shots), PHOTOS_PER_STEP):
        progress("Finding features", done, len(shots))
        names = [shot.name for shot in shots[done : done + PHOTOS_PER_STEP]]
        pycolmap.extract_features(database, workspace.images, names, extraction_options=options)


def _match(workspace: Workspace, database: Path, threads: int, progress: Progress) -> None:
    pairs, some = workspace.pairs.read_bytes().splitlines(True), workspace.scratch / "pairs.txt"
    for done in range(0, len(pairs), PAIRS_PER_STEP):
        progress("Matching pairs", done, len(pairs))
        some.write_bytes(b"".join(pairs[done : done + PAIRS_PER_STEP]))
        pycolmap.match_image_pairs(
            database,
            pycolmap.FeatureMatchingOptions(num_threads=threads),
            pycolmap.ImportedPairingOptions(match_list_path=some),
        )


def _map(
    workspace: Workspace, database: Path, total: int, threads: int, progress: Progress
) -> list[pycolmap.Reconstruction]:
    """Largest first."""
    done = 0

    def count(photos: int) -> None:
        nonlocal done
        done = min(done + photos, total)
        progress("Placing cameras", done, total)

    count(0)
    options = pycolmap.IncrementalPipelineOptions(
        num_threads=threads, random_seed=0, min_model_size=MIN_MODEL_PHOTOS, **QUICK_MAPPING
    )
    models = pycolmap.incremental_mapping(
        database,
        workspace.images,
        workspace.scratch,
        options,
        initial_image_pair_callback=lambda: count(2),
        next_image_callback=lambda: count(1),
    )
    large = [each for each in models.values() if each.num_reg_images() >= MIN_MODEL_PHOTOS]
    return sorted(large, key=lambda model: -model.num_reg_images())


def _solved(model: pycolmap.Reconstruction) -> list[pycolmap.Image]:
    return sorted((model.image(each) for each in model.reg_image_ids()), key=lambda e: e.name)


def _put_in_place(
    model: pycolmap.Reconstruction, shots: dict[str, Shot]
) -> tuple[float, float] | None:
    images = _solved(model)
    placing = place(
        np.array([each.projection_center() for each in images]),
        np.array([each.cam_from_world().rotation.matrix() for each in images]),
        [shots[each.name].position for each in images],
    )
    model.transform(
        pycolmap.Sim3d(placing.scale, pycolmap.Rotation3d(placing.rotation), placing.shift)
    )
    return placing.origin


def _camera(photo_id: str, image: pycolmap.Image) -> Camera:
    east, north, _ = image.projection_center().tolist()
    _, down, forward = image.cam_from_world().rotation.matrix()
    # A camera that looks straight down heads towards the top of its picture.
    ahead = -down if forward[2] < -math.sin(math.radians(STEEP_PITCH_DEG)) else forward
    heading_deg = math.degrees(math.atan2(ahead[0], ahead[1])) % 360
    return Camera(photo_id, round(east, 3), round(north, 3), round(heading_deg, 1))


def _from_above(model: pycolmap.Reconstruction) -> list[tuple[float, float, str]]:
    """The points that most photos agree on, the highest last so that they are drawn on top."""
    surest = sorted(model.points3D.values(), key=lambda point: -point.track.length())
    return [
        (round(each.xyz[0], 3), round(each.xyz[1], 3), f"#{each.color.tobytes().hex()}")
        for each in sorted(surest[:POINTS_SHOWN], key=lambda point: point.xyz[2])
    ]


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    pycolmap.logging.minloglevel, pycolmap.logging.logtostderr = ERRORS_ONLY, True
    if sys.platform != "win32":
        os.nice(LOW_PRIORITY)
    project, scratch, threads = sys.argv[1:]
    workspace = Workspace(Path(project), Path(scratch))
    preview = solve(workspace, int(threads), lambda *step: print(json.dumps(step), flush=True))
    workspace.preview.write_text(preview.to_json())


if __name__ == "__main__":
    main()
