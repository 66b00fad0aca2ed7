"""Draws a vector map as SVG: small, sharp at any size, and named in the reader's own fonts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tasks_app.services.basemaps.features import Sheet
from tasks_app.services.basemaps.grid import Window
from tasks_app.services.basemaps.labels import LINE_HEIGHT, Label, labels_in
from tasks_app.services.basemaps.schemas import Kind

UNITS_PER_PX = 4  # Corners are whole units, which keeps the text short.
LAND = "#f3f1ec"
WATER = "#b5d4e6"


@dataclass(frozen=True)
class Paint:
    fill: str | None = None
    line: str | None = None
    edge: str | None = None  # Drawn under the line, and a little wider.
    width_px: float = 0.6  # At zoom 16.
    growth: float = 1.15  # Of the width, with each zoom.
    dashes: str | None = None
    least_zoom: int = 0


# From the bottom up. The colours are quiet, so that sides and photos stand out.
PAINTS = {
    Kind.CAMPUS: Paint(fill="#f0eadb"),
    Kind.GREEN: Paint(fill="#d6e6c9"),
    Kind.STREAM: Paint(line=WATER, width_px=2.5, growth=1.4),
    Kind.WATER: Paint(fill=WATER),
    Kind.BORDER: Paint(line="#b3a9b8", width_px=2, growth=1.07, dashes="20 12"),
    Kind.PATH: Paint(line="#c9c0b2", width_px=0.8, dashes="12 10", least_zoom=16),
    Kind.LANE: Paint(line="#fff", edge="#dcd7cd", width_px=2, growth=1.6, least_zoom=14),
    Kind.STREET: Paint(line="#fff", edge="#d6d1c6", width_px=4, growth=1.65, least_zoom=12),
    Kind.MAIN_ROAD: Paint(line="#fffbea", edge="#d9cba4", width_px=7, growth=1.45),
    Kind.MOTORWAY: Paint(line="#fbe3b0", edge="#dcb873", width_px=8, growth=1.3),
    Kind.RAIL: Paint(line="#b4b4b8", width_px=1, least_zoom=11),
    Kind.BUILDING: Paint(fill="#e2dcd2", line="#c6bdb0", width_px=0.5, growth=1.25, least_zoom=15),
}
INKS = {Kind.STREAM: "#3f6f8f", Kind.GREEN: "#4c7040", Kind.BUILDING: "#756a5b"}
INK = "#4d5058"
_BOX = ("x", "y", "width", "height")


def draw(window: Window, sheets: list[Sheet]) -> bytes:
    """The picture is clear where there is no sheet."""
    width, height = window.size_px
    picture = _svg(0, 0, width * UNITS_PER_PX, height * UNITS_PER_PX)
    picture.attrib |= {
        "xmlns": "http://www.w3.org/2000/svg",
        "width": f"{width:g}",
        "height": f"{height:g}",
        "stroke-linejoin": "round",
        "font-family": "Inter, Roboto, Helvetica, Arial, sans-serif",
        "text-anchor": "middle",
    }
    for sheet in sorted(sheets, key=lambda each: each.tile):  # Finer ones lie on top.
        picture.append(_drawn_sheet(window, sheet))
    return bytes(tostring(picture, "utf-8"))


def _drawn_sheet(window: Window, sheet: Sheet) -> Element:
    """A nested picture, which cuts off what reaches past the sheet's edges."""
    part = shapely.box(*window.box) & shapely.box(*sheet.tile.box)
    left, top, right, bottom = _in_units(window, part).bounds
    # Sheets overlap by a hair, or the joins would show.
    picture = _svg(left - 2, top - 2, right - left + 4, bottom - top + 4)
    SubElement(picture, "rect", {key: picture.attrib[key] for key in _BOX}, fill=LAND)
    reach = part.buffer(24 / window.world_px, join_style="mitre")  # Past the widest road's half.
    by_kind = defaultdict(list)
    for each in sheet.near(reach):
        by_kind[each.kind].append(each.geometry)
    edges_at = None
    for kind, paint in PAINTS.items():
        if window.zoom < paint.least_zoom or kind not in by_kind:
            continue
        outline = _path(window, by_kind[kind], reach, is_closed=bool(paint.fill))
        width = paint.width_px * paint.growth ** (min(window.zoom, 20) - 16)
        if paint.edge:
            # Every road's edge lies under every road, so that junctions are open.
            edges_at = edges_at or len(picture)
            picture.insert(edges_at, _painted(outline, Paint(line=paint.edge), width + 1.2))
        picture.append(_painted(outline, paint, width))
    zoom = round(window.zoom)
    to_labels = Window(window.box, zoom).world_px
    for label in labels_in(sheet, zoom, shapely.transform(part, lambda xy: xy * to_labels)):
        place = _in_units(window, shapely.Point(label.x / to_labels, label.y / to_labels))
        picture.extend(_written(label, *place.bounds[:2]))
    return picture


def _svg(*box: float) -> Element:
    numbers = [f"{each:g}" for each in box]
    return Element("svg", dict(zip(_BOX, numbers, strict=True)), viewBox=" ".join(numbers))


def _in_units(window: Window, geometry: BaseGeometry) -> BaseGeometry:
    scale = window.world_px * UNITS_PER_PX
    return shapely.transform(geometry, lambda xy: (xy - window.box[:2]) * scale)


def _path(window: Window, shapes: list[BaseGeometry], reach: BaseGeometry, is_closed: bool) -> str:
    """Only what reaches far past the window is cut, as cutting needs mending first."""
    parts = shapely.get_parts(shapes)
    is_large = shapely.length(parts) > reach.length
    cut = shapely.intersection(shapely.make_valid(parts[is_large]), reach)
    parts = np.concatenate([parts[~is_large], shapely.get_parts(cut)])
    lines = parts[shapely.get_dimensions(parts) == 1]
    if is_closed:  # Wound alike, so that two areas which overlap leave no hole.
        lines = shapely.get_rings(shapely.orient_polygons(parts))
    whole = _in_units(window, shapely.GeometryCollection(list(lines)))
    simple = shapely.simplify(shapely.get_parts(whole), 1, preserve_topology=False)
    points, owners = shapely.get_coordinates(simple, return_index=True)
    points = points.round().astype(int)
    # Each corner is written as its step from the one before, which is shorter.
    steps = np.diff(points, axis=0, prepend=[[0, 0]]).tolist()
    starts = (np.diff(owners, prepend=-1) != 0).tolist()
    moves = zip(starts, steps, strict=True)
    return "".join(f"{'m' if start else ' '}{x} {y}" for start, (x, y) in moves)


def _painted(outline: str, paint: Paint, width_px: float) -> Element:
    path = Element("path", d=outline, fill=paint.fill or "none")
    if paint.line:
        path.set("stroke", paint.line)
        path.set("stroke-width", f"{width_px * UNITS_PER_PX:.1f}")
        path.set("stroke-linecap", "round")
    if paint.dashes:
        path.set("stroke-dasharray", paint.dashes)
    return path


def _written(label: Label, x: float, y: float) -> Iterator[Element]:
    size = label.size_px * UNITS_PER_PX
    for row, line in enumerate(label.lines):
        baseline = (row - (len(label.lines) - 1) / 2) * LINE_HEIGHT + 0.35
        text = Element(
            "text",
            {"font-size": str(size), "stroke-width": "10", "paint-order": "stroke"},
            transform=f"translate({x:.0f} {y:.0f})rotate({label.angle_deg:.1f})",
            y=f"{baseline * size:.0f}",
            fill=INKS.get(label.kind, INK),
            stroke="#fffd",
        )
        if label.kind in (Kind.CITY, Kind.TOWN):
            text.set("font-weight", "600")
        text.text = line
        yield text
