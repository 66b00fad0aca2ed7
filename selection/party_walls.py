"""The walls that nobody can stand in front of: those against a neighbour, or on a closed court."""

from collections.abc import Sequence

import numpy as np
import shapely

from selection.arrays import Flags, Floats, Indices
from selection.plane import Plane, Point
from selection.shapes import Shape
from selection.sides import walls_of

GAP_M = 1.0  # Mapped neighbours seldom meet exactly, and no photo is taken in a narrower gap.
PROBE_EVERY_M, FEWEST_PROBES, MOST_PROBES = 2.0, 4, 16
# A wall that is mostly built against is still needed if more than both of these stands free.
FREE_M, FREE_SHARE = 3.0, 0.2
LARGEST_COURT_M2 = 1500  # A larger space is a square, which has a gate or an arch.


def party_walls(footprints: Sequence[tuple[Point, Shape]]) -> list[list[int]]:
    """For each label point and footprint, the numbers of such walls.

    Points just outside each wall are tested against all the other footprints at once.
    """
    if len(footprints) < 2:
        return [[] for _ in footprints]
    common = Plane(footprints[0][0])
    outlines = np.array([shape.on(common) for _, shape in footprints], dtype=object)
    sides = [walls_of(label, shape) for label, shape in footprints]
    counts = [len(each) for each in sides]
    owners = np.repeat(np.arange(len(sides)), counts)
    walls = np.array([(side.start, side.end) for each in sides for side in each])
    lengths_m = np.linalg.norm(walls[:, 1] - walls[:, 0], axis=1)
    wall_of, on_wall, outward = _probes(walls, lengths_m)

    # Two planes differ only by a shift, and by the length of a degree.
    shifts = np.array([common.xy(*label) for label, _ in footprints])
    scales = np.array([common.xy(*each.plane.point(1.0, 1.0)) for each in sides]) - shifts
    owner = owners[wall_of]
    on_wall = on_wall * scales[owner] + shifts[owner]
    # A main wall only runs near the true outline, if it was simplified.
    is_simplified = (shapely.get_num_coordinates(outlines) != np.add(counts, 1))[owner]
    rims = shapely.boundary(outlines)[owner[is_simplified]]
    snaps = shapely.shortest_line(rims, shapely.points(on_wall[is_simplified]))
    on_wall[is_simplified] = shapely.get_coordinates(snaps)[::2]
    probes = np.asarray(shapely.points(on_wall + GAP_M * outward * scales[owner]))

    shut, counted = _shut_in(probes, owner, outlines, shifts)
    free = np.bincount(wall_of, counted & ~shut) / np.maximum(np.bincount(wall_of, counted), 1)
    is_party = (free <= 0.5) & (free * lengths_m < np.maximum(FREE_M, FREE_SHARE * lengths_m))
    return [np.flatnonzero(own).tolist() for own in np.split(is_party, np.cumsum(counts)[:-1])]


def stands_against(footprints: np.ndarray | shapely.Geometry, walls: Floats) -> Flags:
    """Whether each footprint shuts in part of one of the (n, 2, 2) walls, on the same plane."""
    _, on_wall, outward = _probes(walls, np.linalg.norm(walls[:, 1] - walls[:, 0], axis=1))
    return np.asarray(
        shapely.intersects(footprints, shapely.multipoints(on_wall + GAP_M * outward))
    )


def _probes(walls: Floats, lengths_m: Floats) -> tuple[Indices, Floats, Floats]:
    """Points spread along the walls: each one's wall, its place, and the unit vector outward."""
    counts = np.clip(lengths_m // PROBE_EVERY_M, FEWEST_PROBES, MOST_PROBES).astype(np.intp)
    wall_of = np.repeat(np.arange(len(walls)), counts)
    shares = (np.arange(len(wall_of)) - (counts.cumsum() - counts)[wall_of] + 0.5) / counts[wall_of]
    along = (walls[:, 1] - walls[:, 0])[wall_of]
    outward = along[:, ::-1] * [-1, 1] / lengths_m[wall_of, None]
    return wall_of, walls[wall_of, 0] + shares[:, None] * along, outward


def _shut_in(
    probes: np.ndarray, owner: Indices, outlines: np.ndarray, labels: Floats
) -> tuple[Flags, Flags]:
    """Whether each probe is in a neighbour or a court, and whether it is out of its own house."""
    tree = shapely.STRtree(probes)
    outline, probe = tree.query(outlines, "contains")
    shut, counted = np.zeros(len(probes), bool), np.ones(len(probes), bool)
    counted[probe[outline == owner[probe]]] = False
    # A site that holds a building, or a second task for the same one, is no neighbour of it.
    shapely.prepare(outlines)
    shut[probe[~shapely.contains_xy(outlines[outline], *labels[owner[probe]].T)]] = True
    shut[tree.query(_courts(outlines), "contains")[1]] = True
    return shut, counted


def _courts(outlines: np.ndarray) -> np.ndarray:
    swollen = shapely.buffer(outlines, GAP_M / 2, join_style="mitre", mitre_limit=2)
    blocks = shapely.get_parts(shapely.disjoint_subset_union_all(swollen))
    rings, block = shapely.get_rings(blocks, return_index=True)
    holes = shapely.polygons(rings[1:][block[1:] == block[:-1]])
    return np.asarray(
        shapely.buffer(holes[shapely.area(holes) <= LARGEST_COURT_M2], GAP_M / 2, quad_segs=1)
    )
