"""Scenes for crowdbench that no threshold was set on, each with its truth from COLMAP."""

import json
import shutil
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

import numpy as np
import pycolmap
from PIL import Image

from benchmarks import colmap
from selection.simulation.camera import render_view

REAL = {"street-walk": "street-walk", "taj": "crowds/taj"}
BUILDS = {"street-walk": 4}  # COLMAP places a different share of these photos on each run.
SIMULATED_HEIGHTS_M = {"simulated-walk": (1.5, 1.8), "simulated-flight": (35, 70)}
SIMULATED_VIEWS = 44
TYPICAL_RANGE_M = 40  # A model has no scale, so its cameras are put this far from its middle.
STRAY_TIMES_MEDIAN = 100
CELLS_ACROSS = 10
DIRECTION_DEG = 45
POINTS_IN_A_SEEN_CELL = 2


def left_out_scenes(photos: Path, out: Path) -> Iterator[Path]:
    """Each scene's folder, made in `out` unless it is there."""
    for name in [*REAL, *SIMULATED_HEIGHTS_M]:
        folder = out / name
        if not (folder / "scene.json").exists():
            if name in REAL:
                shutil.copytree(photos / REAL[name], folder, dirs_exist_ok=True)
            else:
                render(folder, SIMULATED_HEIGHTS_M[name])
            models = [largest_model(folder) for _ in range(BUILDS.get(name, 1))]
            views = views_of(max(models, key=lambda each: len(placed_images(each))))
            (folder / "scene.json").write_text(json.dumps({"views": views}))
        yield folder


def render(folder: Path, heights_m: tuple[float, float]) -> None:
    rng = np.random.default_rng(7)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(SIMULATED_VIEWS):
        image: Image.Image = render_view(
            360 * (number + rng.uniform(-0.8, 0.8)) / SIMULATED_VIEWS,
            rng.uniform(32, 60),
            height_m=rng.uniform(*heights_m),
            turn_deg=rng.normal(0, 10),
            building=7,
        )
        image.save(folder / f"{number:02}.jpg", quality=92)


def largest_model(folder: Path) -> pycolmap.Reconstruction:
    """COLMAP's defaults find too little in a walk along a street."""
    faint_points = {"sift": {"peak_threshold": 0.002}}
    small_steps = {"mapper": {"init_min_tri_angle": 3, "init_max_forward_motion": 1}}
    return colmap.largest_model(folder, faint_points, small_steps)


def placed_images(model: pycolmap.Reconstruction) -> list[pycolmap.Image]:
    """Leaves out the cameras that COLMAP, on some runs, puts absurdly far from the others."""
    images = [each for _, each in sorted(model.images.items()) if each.num_points3D]
    eyes = np.array([each.projection_center() for each in images])
    distances = np.linalg.norm(eyes - np.median(eyes, axis=0), axis=1)
    is_near = distances <= STRAY_TIMES_MEDIAN * np.median(distances)
    return list(compress(images, is_near))


def views_of(model: pycolmap.Reconstruction) -> list[dict[str, object]]:
    """Where each camera stands, and the (surface cell, viewing direction) pairs that it sees."""
    images = placed_images(model)
    rights, downs, forwards = np.stack([e.cam_from_world().rotation.matrix() for e in images], 1)
    # Cameras are held level, so up is square to every camera's right.
    up = np.linalg.eigh(0.05 * downs.T @ downs - rights.T @ rights)[1][:, -1]
    up *= -np.sign(downs.sum(0) @ up)
    north = np.cross(up, rights[0]) / np.linalg.norm(np.cross(up, rights[0]))
    axes = np.array([np.cross(north, up), north, up])
    keys = {each.point3D_id for image in images for each in image.get_observation_points2D()}
    points = {key: axes @ model.points3D[key].xyz for key in keys}
    low, middle, high = np.quantile(list(points.values()), [0.05, 0.5, 0.95], axis=0)
    eyes = np.array([axes @ each.projection_center() for each in images])
    scale = TYPICAL_RANGE_M / np.median(np.linalg.norm(eyes - middle, axis=1))

    numbers: dict[tuple[int, ...], int] = {}
    views = []
    for image, eye, forward in zip(images, eyes, forwards @ axes.T, strict=True):
        seen = np.array([points[each.point3D_id] for each in image.points2D if each.has_point3D()])
        cells = (seen - middle) // ((high - low).max() / CELLS_ACROSS)
        directions = np.degrees(np.arctan2(*(eye - seen)[:, :2].T)) // DIRECTION_DEG
        pairs, counts = np.unique(np.column_stack([cells, directions]), axis=0, return_counts=True)
        sure = map(tuple, pairs[counts >= POINTS_IN_A_SEEN_CELL].astype(int).tolist())
        east_m, north_m = (eye - middle)[:2] * scale
        views.append(
            {
                "file": image.name,
                "east_m": east_m,
                "north_m": north_m,
                "height_m": (eye[2] - eyes[:, 2].min()) * scale,
                "heading_deg": np.degrees(np.arctan2(*forward[:2])) % 360,
                "sees": [numbers.setdefault(pair, len(numbers)) for pair in sure],
            }
        )
    return views
