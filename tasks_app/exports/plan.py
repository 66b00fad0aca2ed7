"""Plans for the report, as plain numbers for its SVG. Only an uploaded map lies behind them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from selection.geo import Point, centre, east_north
from selection.plane import Plane
from selection.records import PhotoRecord
from selection.sectors import heading_of
from selection.shapes import Shape
from selection.wording import metres
from tasks_app.exports.rows import Row
from tasks_app.models.task import DEFAULT_STANDOFF_M
from tasks_app.services.basemaps.backdrops import Backdrop, Backdrops
from tasks_app.services.campaigns.breakdowns import Group
from tasks_app.services.results.progress import TaskProgress

# Drawings reach this far from their middle, inside a view box that the backdrop fills.
TASK_REACH, TASK_BOX = 84, (200, 220)
CAMPAIGN_REACH, CAMPAIGN_BOX = (190, 84), (430, 220)
TASK_WIDTH_PX, CAMPAIGN_WIDTH_PX = 240, 780
SMALLEST_FIGURE = 2.5  # A footprint or a line that is smaller in the plan is drawn as a dot.
NUMERAL_BOX = (9, 6)  # The room that a task's number takes in the plan.


@dataclass(frozen=True)
class Figure:
    """A footprint or a line, as the `d` of an SVG path."""

    path: str
    is_footprint: bool


@dataclass(frozen=True)
class Mark:
    """A numbered camera, or task."""

    number: int
    x: float
    y: float
    heading_deg: float | None = None
    group: Group | None = None
    figure: Figure | None = None


@dataclass(frozen=True)
class Plan:
    """`sides` holds each side's state, and the `points` of its polygon."""

    units_per_m: float
    marks: list[Mark]
    backdrop: Backdrop | None
    sides: Sequence[tuple[str, str]] = ()
    figure: Figure | None = None

    @property
    def legible_marks(self) -> list[Mark]:
        """Those whose numbers cover no earlier one. In a dense block, not all of them fit."""
        width, height = NUMERAL_BOX
        kept: list[Mark] = []
        for mark in self.marks:
            if all(
                abs(mark.x - each.x) >= width or abs(mark.y - each.y) >= height for each in kept
            ):
                kept.append(mark)
        return kept

    @property
    def bar(self) -> tuple[float, str]:
        """A scale bar of a round length, and its label."""
        longest_m = 50 / self.units_per_m
        power = 10 ** math.floor(math.log10(longest_m))
        length_m = max(step * power for step in (1, 2, 5) if step * power <= longest_m)
        return round(length_m * self.units_per_m, 1), metres(length_m)


def task_plan(each: TaskProgress, picks: list[Row], backdrops: Backdrops) -> Plan:
    """The sides around the target, and where the picks that count for them were taken."""
    spec, shapes = each.coverage.spec, each.coverage.shapes
    target = spec.station.position if spec.station else (each.task.lat, each.task.lon)
    cameras = {
        number: (pick.lat, pick.lon)
        for number, pick in enumerate(picks, 1)
        if pick.lat is not None
        and pick.lon is not None
        and each.coverage.period in (None, pick.period)
    }
    outlines = [east_north(target, shape.outline) for shape in shapes]
    offsets = east_north(target, list(cameras.values()))
    scale = TASK_REACH / np.hypot(*np.vstack([*outlines, offsets]).T).max()
    sides = [
        (shape.side.state, " ".join(f"{x},{y}" for x, y in _drawn(outline, scale)))
        for shape, outline in zip(shapes, outlines, strict=True)
    ]
    marks = [
        Mark(number, x, y, _heading_deg(picks[number - 1]))
        for number, (x, y) in zip(cameras, _drawn(offsets, scale), strict=True)
    ]
    backdrop = backdrops.around(target, TASK_BOX[0] / scale, TASK_BOX[1] / scale, TASK_WIDTH_PX)
    figure = _figure(spec.shape, target, scale) if spec.shape else None
    return Plan(scale, marks[::-1], backdrop, sides, figure)  # The first pick is drawn on top.


def campaign_plan(tasks: list[TaskProgress], groups: list[Group], backdrops: Backdrops) -> Plan:
    """Every task's place in the colour of its group, numbered from 1."""
    places = [(each.task.lat, each.task.lon) for each in tasks]
    extents_m = np.array([[each.task.extent_m] for each in tasks])
    offsets = east_north(median := centre(places), places)
    low, high = (offsets - extents_m).min(axis=0), (offsets + extents_m).max(axis=0)
    middle = Plane(median).point(*((low + high) / 2).tolist())
    offsets = east_north(middle, places)
    reach_m = np.maximum((abs(offsets) + extents_m).max(axis=0), DEFAULT_STANDOFF_M)
    scale = float((CAMPAIGN_REACH / reach_m).min())
    marks: list[Mark] = []
    for each, group, (x, y) in zip(tasks, groups, _drawn(offsets, scale), strict=True):
        shape = each.coverage.spec.shape
        is_large = 2 * each.task.extent_m * scale >= SMALLEST_FIGURE
        figure = _figure(shape, middle, scale) if shape and is_large else None
        marks.append(Mark(len(marks) + 1, x, y, group=group, figure=figure))
    width_m, height_m = (each / scale for each in CAMPAIGN_BOX)
    return Plan(scale, marks, backdrops.around(middle, width_m, height_m, CAMPAIGN_WIDTH_PX))


def _figure(shape: Shape, middle: Point, units_per_m: float) -> Figure:
    paths = (east_north(middle, np.fliplr(path)) for part in shape.parts for path in part)
    corners = (" ".join(f"{x},{y}" for x, y in _drawn(each, units_per_m)) for each in paths)
    return Figure("".join(f"M{each}" for each in corners), shape.is_footprint)


def _drawn(east_north_m: NDArray[np.float64], units_per_m: float) -> list[list[float]]:
    return list((east_north_m * (units_per_m, -units_per_m)).round(1).tolist())


def _heading_deg(photo: Row) -> float | None:
    return heading_of(PhotoRecord(heading_deg=photo.heading_deg, pitch_deg=photo.pitch_deg))
