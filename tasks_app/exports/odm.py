"""OpenDroneMap's image geolocation file: a projection, then `name x y [z]` for each image."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from statistics import median

from selection.prefilter import likely_height_m
from selection.records import PhotoRecord, Source
from tasks_app.exports.contents import Original, Row
from tasks_app.exports.spool import Spool


def geo_txt(photos: Iterable[Row]) -> Iterator[bytes]:
    """Lists only what is not in a photo's file, as a line replaces its accuracy with 10 m.

    Angles are left out: they need a roll, which is not known, and zeros would be believed.
    """
    yield b"EPSG:4326\n"
    for _, project in groupby(photos, itemgetter("folder")):
        rows = Spool[Row]()
        for photo in project:
            rows.append(photo)
        ground_m = _ground_m(rows)
        for photo in rows:
            yield f"{_line(photo, ground_m)}\n".encode()


def _line(photo: Row, ground_m: float | None) -> str:
    line = str(photo["name"])
    if photo["lat"] is not None:
        line += f" {photo['lon']:.8f} {photo['lat']:.8f}"
        if (altitude_m := _altitude_m(photo, ground_m)) is not None:
            line += f" {altitude_m:.2f}"
    if photo["original"] != Original.ARRIVED:
        return f"# original {photo['original']}: {line}"
    if photo["position_source"] == Source.FILE:
        return f"# position in its file: {line}"
    return f"# no position: {line}" if photo["lat"] is None else line


def _altitude_m(photo: Row, ground_m: float | None) -> float | None:
    """One photo with no altitude makes ODM ignore them all, so the other files lend their ground.

    A browser's is never used: Android measures from the ellipsoid, and iOS from sea level.
    """
    if photo["altitude_source"] == Source.FILE:
        return float(photo["altitude_m"])
    height_m = _height_m(photo)
    if ground_m is None or height_m is None or photo["position_source"] == Source.FILE:
        return None
    return ground_m + height_m


def _ground_m(photos: Iterable[Row]) -> float | None:
    levels_m = [
        photo["altitude_m"] - height_m
        for photo in photos
        if photo["altitude_source"] == Source.FILE and (height_m := _height_m(photo)) is not None
    ]
    return float(median(levels_m)) if levels_m else None


def _height_m(photo: Row) -> float | None:
    return likely_height_m(PhotoRecord(height_m=photo["height_m"], is_aerial=photo["is_aerial"]))
