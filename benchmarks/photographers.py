"""Simulated people who photograph buildings from the streets, and what their phones record."""

from collections.abc import Iterator

import numpy as np
import shapely

from benchmarks.florence import Camera, Map, Truth
from selection.records import PhotoRecord

COMPASS_ERROR_DEG = 15
NO_COMPASS = 0.3
NEAREST_M, FARTHEST_M = 5, 30
LEAST_VIEW_DEG = 10
_AROUND_DEG = np.arange(0.0, 360, 2)


def passers_by(
    town: Map, truth: Truth, targets: int, noise: np.random.Generator
) -> Iterator[Camera]:
    """Each stands anywhere in a street, picks a target that is in plain view, and aims at it.

    The targets are the first of the town's buildings.
    """
    district = shapely.buffer(shapely.geometrycollections(town.buildings[:targets]), 10)
    streets = shapely.union_all(shapely.intersection(town.roads, district))
    streets = shapely.multilinestrings([each for each in streets.geoms if each.length])
    while True:
        on_street = streets.interpolate(noise.random(), normalized=True)
        eye = np.array(on_street.coords[0]) + noise.uniform(-3, 3, 2)
        if not truth.is_reachable(eye):
            continue
        met, where = truth.rays(eye, _AROUND_DEG)
        aims = []
        for building in np.unique(met[(met >= 0) & (met < targets)]):
            seen = where[met == building] - eye
            middle = seen.mean(axis=0)
            if 2 * len(seen) >= LEAST_VIEW_DEG and NEAREST_M <= np.hypot(*middle) <= FARTHEST_M:
                aims.append((building, Camera(eye, np.degrees(np.arctan2(*middle)) % 360)))
        if aims:
            building, camera = aims[noise.integers(len(aims))]
            if building in truth.shown(camera):
                yield camera


def surveyors(truth: Truth, targets: np.ndarray, noise: np.random.Generator) -> Iterator[Camera]:
    """Each picks a place on a target's outline, backs away from it as far as they can or like,
    up to 45° to one side, and aims at it."""
    while True:
        building = noise.integers(len(targets))
        outline = shapely.orient_polygons(targets[building]).exterior
        along_m = noise.uniform(0, outline.length)
        aim, next_to = (
            np.array(outline.interpolate(along_m + each).coords[0]) for each in (0, 0.1)
        )
        outward = np.arctan2(*(next_to - aim)) + np.radians(90 + noise.uniform(-45, 45))
        steps_m = np.arange(1.5, noise.uniform(8, 25), 0.5)
        way = aim + steps_m[:, None] * [np.sin(outward), np.cos(outward)]
        free = np.logical_and.accumulate(truth.is_reachable(way)).sum()
        if free and steps_m[free - 1] >= NEAREST_M:
            camera = Camera(way[free - 1], (np.degrees(outward) + 180) % 360)
            if building in truth.shown(camera):
                yield camera


def as_recorded(
    town: Map, camera: Camera, noise: np.random.Generator, sigma_m: float
) -> PhotoRecord:
    """`sigma_m` is the GPS error along each axis. The phone says 5 m, whatever it is."""
    lat, lon = town.lat_lon(*(camera.xy + noise.normal(0, sigma_m, 2)))
    heading_deg = float(camera.heading_deg + noise.normal(0, COMPASS_ERROR_DEG)) % 360
    has_compass = noise.random() >= NO_COMPASS
    return PhotoRecord(
        lat=lat, lon=lon, accuracy_m=5, heading_deg=heading_deg if has_compass else None
    )
