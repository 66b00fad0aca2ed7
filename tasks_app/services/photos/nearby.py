"""Finds the tasks near a place in the database, as a campaign's thousands are slow to load."""

from django.db.models import Expression, F, FloatField
from django.db.models.functions import Abs, Least, Sqrt

from selection.geo import Point
from selection.plane import Plane


def offsets_m(position: Point, plane: Plane) -> tuple[Expression, Expression]:
    """How far a task's label point is from `position`, east or west and north or south."""
    lat, lon = position
    east_m, north_m = plane.xy(plane.origin[0] + 1, plane.origin[1] + 1)
    apart_deg = Abs(F("lon") - lon)
    across_deg = Least(apart_deg, 360 - apart_deg, output_field=FloatField())
    return across_deg * east_m, Abs(F("lat") - lat) * north_m


def least_distance_m(position: Point) -> Expression:
    """No part of a task is nearer than this. It is below 0 beside or inside a shape."""
    east_m, north_m = offsets_m(position, Plane(position))
    return Sqrt(east_m * east_m + north_m * north_m) - F("extent_m")
