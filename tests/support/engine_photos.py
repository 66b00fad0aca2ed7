"""Photos for the engine's tests, drawn from the simulated building or from nothing."""

import hashlib
import io
from dataclasses import replace
from functools import cache, partial

import numpy as np
from PIL import Image, ImageDraw

from selection import geo
from selection.photos import Photo
from selection.pipeline import run_prefilter, run_viewpoints, run_visual
from selection.records import PhotoRecord
from selection.simulation import render_view, simulate_crowd
from selection.task import TaskSpec
from selection.visual import VisualIndex

TARGET = (34.246, 108.904)
SIZE = (480, 360)
FRONT = range(110, 211, 10)  # The bearings that a crowd usually stands at.


def task_at(target=TARGET, **settings):
    return TaskSpec(lat=target[0], lon=target[1], **{"radius_m": 500, **settings})


def photo(name, image, bearing_deg=None, *, distance_m=45, target=TARGET, **record):
    """With a bearing, the photo stands there and faces the target."""
    file = io.BytesIO()
    image.save(file, "JPEG", quality=88, comment=name)
    if bearing_deg is not None:
        lat, lon = geo.destination(target, bearing_deg, distance_m)
        record = {"lat": lat, "lon": lon, "heading_deg": (bearing_deg + 180) % 360, **record}
    data = file.getvalue()
    record = PhotoRecord(name, "jpeg", *image.size, **record)
    return Photo(name, hashlib.sha256(data).hexdigest(), record, partial(io.BytesIO, data))


@cache
def building(bearing_deg, seed=0):
    return render_view(bearing_deg, size=SIZE, building=seed)


def ring(bearings, prefix="view", **record):
    return [photo(f"{prefix}-{each}", building(each), each, **record) for each in bearings]


def stranger(seed):
    """A sharp, busy picture that matches nothing else."""
    rng = np.random.default_rng(seed)
    image = Image.new("RGB", SIZE, "gray")
    for _ in range(500):
        corners = rng.uniform((0, 0), SIZE) + rng.normal(0, 14, (3, 2))
        ImageDraw.Draw(image).polygon(corners.ravel().tolist(), tuple(rng.integers(256, size=3)))
    return image


def unseen_side():
    """The building's colours and texture, in shuffled tiles so that it matches no view of it."""
    tiles = np.asarray(building(340)).reshape(4, 90, 4, 120, 3).swapaxes(1, 2)
    tiles = np.random.default_rng(0).permutation(tiles.reshape(16, 90, 120, 3))
    return Image.fromarray(tiles.reshape(4, 4, 90, 120, 3).swapaxes(1, 2).reshape(360, 480, 3))


def retake(image, seed):
    left, top, right, bottom = np.random.default_rng(seed).uniform(0, 20, 4)
    return image.resize(image.size, box=(left, top, image.width - right, image.height - bottom))


@cache
def crowd(count=70, seed=3, target=TARGET):
    simulated = simulate_crowd(count, seed, size=SIZE, target=target)
    return simulated, tuple(simulated.photos())


def changed(photos, names, **fields):
    return [replace(each, **fields) if each.id in names else each for each in photos]


def without_position(photo):
    return replace(photo, record=replace(photo.record, lat=None, lon=None, heading_deg=None))


SHARED_INDEX = VisualIndex()  # Saves extracting the same photos in test after test.


def run(photos, task, index=SHARED_INDEX, **options):
    verdicts = run_prefilter(photos, task)
    viewpoints = run_viewpoints(photos, task, verdicts)
    return run_visual(photos, task, verdicts, viewpoints, index, **options)


def results(selection):
    return {each.id: each for each in selection.photos}
