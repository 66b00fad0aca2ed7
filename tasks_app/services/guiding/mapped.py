"""The buildings of an uploaded map, which stand in the way even if they are no tasks."""

from contextlib import suppress

import numpy as np
import shapely

from selection.arrays import Floats
from selection.geo import wrap_longitude
from selection.plane import Plane
from tasks_app.models.basemap import Basemap
from tasks_app.services.basemaps import grid, library
from tasks_app.services.basemaps.archives import DAMAGE
from tasks_app.services.basemaps.schemas import Kind

WIDEST_M = 900


def buildings_in(basemap: Basemap, plane: Plane, bounds: Floats) -> np.ndarray | None:
    """Polygons on `plane`, with their courts filled. None if `bounds` are too wide to read."""
    from tasks_app.services.basemaps import features  # Slow to load, and most sites have no map.

    if np.ptp(bounds, axis=0).max() > WIDEST_M:
        return None
    (south, west), (north, east) = (plane.point(x, y) for x, y in bounds.tolist())
    west, east = wrap_longitude(west), wrap_longitude(east)
    box = (*grid.to_world(north, west), *grid.to_world(south, east))
    found = []
    with suppress(*DAMAGE):
        archive = library.archive_of(basemap)
        for tile in grid.tiles_in(box, basemap.max_zoom):
            near = features.sheet_of(tile, archive.get(tile) or b"").near(shapely.box(*box))
            found += [each.geometry for each in near if each.kind is Kind.BUILDING]
    if not found:
        return np.empty(0, object)
    outlines = shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(found)))
    # Across a few streets, the map's projection differs from the plane's only in scale.
    scale = np.ptp(bounds, axis=0) / (box[2] - box[0], box[1] - box[3])
    origin = np.array([box[0], box[3]])
    return np.asarray(shapely.transform(outlines, lambda xy: bounds[0] + (xy - origin) * scale))


def other_than(footprints: np.ndarray, buildings: np.ndarray) -> np.ndarray:
    """The map's own copy of a task's footprint may lie a little off, and would hide its walls."""
    on_a_task = shapely.STRtree(footprints).query(shapely.point_on_surface(buildings), "within")[0]
    round_one = shapely.STRtree(buildings).query(shapely.point_on_surface(footprints), "within")[1]
    return np.delete(buildings, np.r_[on_a_task, round_one])
