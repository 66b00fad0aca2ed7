"""OpenDroneMap's image geolocation file: a projection, then `name x y [z]` for each image."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from statistics import median

from selection.prefilter import likely_height_m
from selection.records import PhotoRecord, Source
from tasks_app.exports.rows import Original, Row
from tasks_app.exports.spool import Spool


def geo_txt(photos: Iterable[Row]) -> Iterator[bytes]:
    """A position that is in the photo's file is only a comment: ODM would reset its accuracy.

    Angles are left out: they need a roll, which is not known, and zeros would be believed.
    """
    yield b"EPSG:4326\n"
    for _, project in groupby(photos, attrgetter("folder")):
        rows = Spool(project)
        ground_m = _ground_m(rows)
        for photo in rows:
            yield f"{_line(photo, ground_m)}\n".encode()


def _line(photo: Row, ground_m: float | None) -> str:
    line = photo.name
    if photo.lat is not None:
        line += f" {photo.lon:.8f} {photo.lat:.8f}"
        if (altitude_m := _altitude_m(photo, ground_m)) is not None:
            line += f" {altitude_m:.2f}"
    if photo.original != Original.ARRIVED:
        return f"# original {photo.original}: {line}"
    if photo.position_source == Source.FILE:
        return f"# position in its file: {line}"
    return f"# no position: {line}" if photo.lat is None else line


def _altitude_m(photo: Row, ground_m: float | None) -> float | None:
    """ODM ignores every altitude if one is missing, so that one is the ground plus its height.

    A browser's altitude is not used: Android measures from the ellipsoid, and iOS from sea level.
    """
    if photo.altitude_source == Source.FILE:
        return photo.altitude_m
    height_m = _height_m(photo)
    if ground_m is None or height_m is None or photo.position_source == Source.FILE:
        return None
    return ground_m + height_m


def _ground_m(photos: Iterable[Row]) -> float | None:
    levels_m = [
        photo.altitude_m - height_m
        for photo in photos
        if photo.altitude_source == Source.FILE
        and photo.altitude_m is not None
        and (height_m := _height_m(photo)) is not None
    ]
    return float(median(levels_m)) if levels_m else None


def _height_m(photo: Row) -> float | None:
    return likely_height_m(PhotoRecord(height_m=photo.height_m, is_aerial=photo.is_aerial))
