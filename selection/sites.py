"""Footprints that are grounds with buildings on them, such as a school's, and no solid block."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
import shapely

from selection.plane import Plane
from selection.shapes import Shape

SMALLEST_SITE_M2 = 2000  # A smaller footprint that holds another is a building with a listed part.

Key = TypeVar("Key")


def sites_among(
    outlines: np.ndarray, owners: Sequence[Key], shapes: Mapping[Key, Shape], plane: Plane
) -> set[Key]:
    """The owners that hold a much smaller footprint, other than in a court.

    `outlines` has a polygon on `plane` for each part of `shapes`, with its courts filled in.
    """
    insides, areas = shapely.point_on_surface(outlines), shapely.area(outlines)
    held, holder = shapely.STRtree(outlines).query(insides, "within")
    is_smaller = (2 * areas[held] < areas[holder]) & (areas[holder] > SMALLEST_SITE_M2)
    return {
        owners[outer]
        for inner, outer in zip(held[is_smaller], holder[is_smaller], strict=True)
        if shapes[owners[outer]].on(plane).contains(insides[inner])
    }


def is_site(shape: Shape, others: Sequence[Shape]) -> bool:
    plane = Plane(shape.label)
    shapes = {at: each for at, each in enumerate([shape, *others]) if each.is_footprint}
    drawn = np.array([each.on(plane) for each in shapes.values()], dtype=object)
    parts, index = shapely.get_parts(drawn, return_index=True)
    outlines = np.asarray(shapely.polygons(shapely.get_exterior_ring(parts)))
    return 0 in sites_among(outlines, np.array(list(shapes))[index].tolist(), shapes, plane)
