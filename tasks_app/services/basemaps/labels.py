"""Where a sheet's names go. They are placed for a whole sheet at once, so that a name which
crosses from one drawn tile into the next is the same on both.
"""

import math
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from tasks_app.services.basemaps.features import Feature, Sheet
from tasks_app.services.basemaps.grid import TILE_PX
from tasks_app.services.basemaps.schemas import Kind

# In order of importance: each kind's least zoom, and its type size in pixels.
NAMED = {
    Kind.CITY: (0, 15),
    Kind.TOWN: (9, 13),
    Kind.DISTRICT: (13, 12),
    Kind.MOTORWAY: (13, 11),
    Kind.MAIN_ROAD: (14, 11),
    Kind.STREAM: (14, 11),
    Kind.STREET: (15, 11),
    Kind.STREET_NAME: (14, 11),
    Kind.LANE: (17, 10),
    Kind.PATH: (17, 10),
    Kind.GREEN: (15, 11),
    Kind.BUILDING: (17, 10),
}
LAST_PLACE_ZOOM = 16  # Closer in, a town's name would seem to name a building.
REPEAT_PX = 420  # A street's name comes again this far along it.
STRAIGHT_PX = 4  # A name may stray this far from a bending street.
OVERHANG = 1.25  # A name may be this much longer than its street or its building.
MARGIN_PX = 4
LINE_HEIGHT = 1.15
WRAP_CHARACTERS = 16


@dataclass(frozen=True)
class Label:
    """Its middle is in the pixels of the whole world, at the zoom that it was placed for."""

    kind: Kind
    lines: tuple[str, ...]
    x: float
    y: float
    angle_deg: float = 0

    @property
    def size_px(self) -> int:
        return NAMED[self.kind][1]

    def room(self) -> BaseGeometry:
        across = _width_px(self.kind, *self.lines) / 2 + MARGIN_PX
        down = len(self.lines) * self.size_px * LINE_HEIGHT / 2 + MARGIN_PX
        level = shapely.box(self.x - across, self.y - down, self.x + across, self.y + down)
        return affinity.rotate(level, self.angle_deg, (self.x, self.y)) if self.angle_deg else level


def labels_in(sheet: Sheet, zoom: int, area_px: BaseGeometry) -> list[Label]:
    labels, rooms = _placed(sheet, zoom)
    return [labels[at] for at in sorted(rooms.query(area_px))]


@lru_cache(24)
def _placed(sheet: Sheet, zoom: int) -> tuple[list[Label], shapely.STRtree]:
    """The more important name wins where two would touch. None leaves its sheet."""
    world_px = TILE_PX * 2**zoom
    frame = shapely.box(*(edge * world_px for edge in sheet.tile.box))
    candidates = list(_candidates(sheet, zoom, frame))
    rooms = [each.room() for each in candidates]
    index, kept = shapely.STRtree(rooms), set[int]()
    for at, room in enumerate(rooms):
        if frame.covers(room) and kept.isdisjoint(index.query(room, "intersects").tolist()):
            kept.add(at)
    order = sorted(kept)
    return [candidates[at] for at in order], shapely.STRtree([rooms[at] for at in order])


def _candidates(sheet: Sheet, zoom: int, frame: BaseGeometry) -> Iterator[Label]:
    named: dict[tuple[Kind, str], list[Feature]] = defaultdict(list)
    for each in sheet.features:
        if each.name and each.kind in NAMED and zoom >= NAMED[each.kind][0]:
            named[each.kind, each.name].append(each)
    importance = list(NAMED)
    for kind, name in sorted(named, key=lambda key: importance.index(key[0])):
        parts = shapely.get_parts([each.geometry for each in named[kind, name]])
        parts = shapely.transform(parts, lambda points: points * TILE_PX * 2**zoom)
        dimensions = shapely.get_dimensions(parts[0])
        if dimensions == 1:
            yield from _along(kind, name, shapely.multilinestrings(parts) & frame)
        elif dimensions == 2:
            yield from _inside(kind, name, max(parts, key=shapely.area))
        elif zoom <= LAST_PLACE_ZOOM:
            yield from (_at(kind, name, each, frame) for each in parts if frame.covers(each))


def _along(kind: Kind, name: str, street: BaseGeometry) -> Iterator[Label]:
    """On the street's straight runs, the longest first."""
    least_px = _width_px(kind, name) / OVERHANG
    if street.length < least_px:
        return
    lines = shapely.get_parts(shapely.line_merge(street).simplify(STRAIGHT_PX))
    runs = [(math.dist(*run), *run) for line in lines for run in pairwise(line.coords)]
    taken: list[tuple[float, float]] = []
    for length, (x0, y0), (x1, y1) in sorted(runs, reverse=True):
        if length < least_px:
            return
        upright_deg = (math.degrees(math.atan2(y1 - y0, x1 - x0)) + 90) % 180 - 90
        count = max(1, round(length / REPEAT_PX))
        for share in ((at + 0.5) / count for at in range(count)):
            middle = x0 + share * (x1 - x0), y0 + share * (y1 - y0)
            if all(math.dist(middle, each) > REPEAT_PX / 2 for each in taken):
                taken.append(middle)
                yield Label(kind, (name,), *middle, upright_deg)


def _inside(kind: Kind, name: str, area: BaseGeometry) -> Iterator[Label]:
    lines = tuple(textwrap.wrap(name, WRAP_CHARACTERS))
    if 0 < len(lines) <= 3 and _width_px(kind, *lines) < math.sqrt(area.area) * OVERHANG:
        middle = area.centroid
        yield Label(kind, lines, middle.x, middle.y)


def _at(kind: Kind, name: str, point: shapely.Point, frame: BaseGeometry) -> Label:
    """A town on the sheet's edge has its name moved inward, not dropped."""
    left, top, right, bottom = frame.bounds
    across, down = _width_px(kind, name) / 2 + 2 * MARGIN_PX, NAMED[kind][1] + MARGIN_PX
    x = min(max(point.x, left + across), right - across)
    return Label(kind, (name,), x, min(max(point.y, top + down), bottom - down))


def _width_px(kind: Kind, *lines: str) -> float:
    """An estimate, as the reader's own fonts draw the text. Chinese characters are square."""
    ems = (
        sum(1 if unicodedata.east_asian_width(each) in "WF" else 0.53 for each in line)
        for line in lines
    )
    return NAMED[kind][1] * max(ems)
