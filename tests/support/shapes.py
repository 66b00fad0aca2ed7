"""Shapes and cameras, laid out in metres east and north of one place."""

from selection.plane import Plane
from selection.records import PhotoRecord

PLANE = Plane((34.246, 108.904))


def _lon_lats(corners):
    return [list(PLANE.point(*corner))[::-1] for corner in corners]


def polygon(*rings):
    return {"type": "Polygon", "coordinates": [_lon_lats([*ring, ring[0]]) for ring in rings]}


def box(west, south, east, north):
    """Its walls are 0 north, 1 east, 2 south and 3 west."""
    return polygon([(west, south), (east, south), (east, north), (west, north)])


def line(*corners):
    return {"type": "LineString", "coordinates": _lon_lats(corners)}


def camera(x, y, heading_deg=None, **values):
    lat, lon = PLANE.point(x, y)
    return PhotoRecord(lat=lat, lon=lon, heading_deg=heading_deg, **values)
