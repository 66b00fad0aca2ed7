"""Plans for the report, as plain numbers for its SVG. They need no tiles, so they always print."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from selection.geo import centre, east_north
from selection.records import PhotoRecord
from selection.sectors import heading_of
from selection.wording import metres
from tasks_app.exports.rows import Row
from tasks_app.models.task import DEFAULT_STANDOFF_M
from tasks_app.services.results.progress import Stage, TaskProgress

# Drawings reach this far from their middle, inside a view box of ±100.
TASK_REACH = 84
CAMPAIGN_REACH = (190, 84)


@dataclass(frozen=True)
class Mark:
    """A numbered camera, or task."""

    number: int
    x: float
    y: float
    heading_deg: float | None = None
    stage: Stage | None = None


@dataclass(frozen=True)
class Plan:
    """`sides` holds each side's state, and the `points` of its polygon."""

    units_per_m: float
    marks: list[Mark]
    sides: Sequence[tuple[str, str]] = ()

    @property
    def bar(self) -> tuple[float, str]:
        """A scale bar of a round length, and its label."""
        longest_m = 50 / self.units_per_m
        power = 10 ** math.floor(math.log10(longest_m))
        length_m = max(step * power for step in (1, 2, 5) if step * power <= longest_m)
        return round(length_m * self.units_per_m, 1), metres(length_m)


def task_plan(each: TaskProgress, picks: list[Row]) -> Plan:
    """The sides around the target, and where the picks that count for them were taken."""
    target, shapes = (each.task.lat, each.task.lon), each.coverage.shapes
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
    return Plan(scale, marks[::-1], sides)  # The first pick is drawn last, on top.


def campaign_plan(tasks: list[TaskProgress]) -> Plan:
    """Every task's place, numbered from 1."""
    places = [(each.task.lat, each.task.lon) for each in tasks]
    offsets = east_north(centre(places), places)
    offsets -= (offsets.min(axis=0) + offsets.max(axis=0)) / 2
    scale = (CAMPAIGN_REACH / np.maximum(abs(offsets).max(axis=0), DEFAULT_STANDOFF_M)).min()
    spots = enumerate(zip(tasks, _drawn(offsets, scale), strict=True), 1)
    return Plan(scale, [Mark(number, x, y, stage=each.stage) for number, (each, (x, y)) in spots])


def _drawn(east_north_m: NDArray[np.float64], units_per_m: float) -> list[list[float]]:
    return list((east_north_m * (units_per_m, -units_per_m)).round(1).tolist())


def _heading_deg(photo: Row) -> float | None:
    return heading_of(PhotoRecord(heading_deg=photo.heading_deg, pitch_deg=photo.pitch_deg))
