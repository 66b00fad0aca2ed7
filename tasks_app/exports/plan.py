"""Plans for the report, as plain numbers for its SVG. They need no tiles, so they always print."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from selection.geo import Point, centre, east_north
from selection.records import PhotoRecord
from selection.sectors import heading_of
from selection.wording import metres
from tasks_app.exports.contents import Row
from tasks_app.models.task import DEFAULT_STANDOFF_M
from tasks_app.services.results.progress import TaskProgress

# Drawings reach this far from their middle, inside a view box of ±100.
TASK_REACH = 84
CAMPAIGN_REACH = (190, 84)


@dataclass(frozen=True)
class Scale:
    """The drawing's units for a metre, with a bar of a round length."""

    per_m: float

    def place(self, origin: Point, points: Any) -> list[list[float]]:
        drawn = east_north(origin, points) * (self.per_m, -self.per_m)
        return list(drawn.round(1).tolist())

    @property
    def bar(self) -> dict[str, Any]:
        longest_m = 50 / self.per_m
        power = 10 ** math.floor(math.log10(longest_m))
        length_m = max(step * power for step in (1, 2, 5) if step * power <= longest_m)
        return {"length": round(length_m * self.per_m, 1), "label": metres(length_m)}


def task_plan(each: TaskProgress, picks: list[Row]) -> dict[str, Any]:
    """The sides around the target, and where the picks that count for them were taken."""
    target = (each.task.lat, each.task.lon)
    shapes = each.coverage.shapes
    placed = [
        (number, pick)
        for number, pick in enumerate(picks, 1)
        if pick["lat"] is not None and each.coverage.period in (None, pick["period"])
    ]
    cameras = [(photo["lat"], photo["lon"]) for _, photo in placed]
    outlines = [point for shape in shapes for point in shape.outline]
    scale = Scale(TASK_REACH / np.hypot(*east_north(target, outlines + cameras).T).max())
    return {
        "sides": [
            {
                "state": shape.side.state,
                "points": " ".join(f"{x},{y}" for x, y in scale.place(target, shape.outline)),
            }
            for shape in shapes
        ],
        "cameras": [
            {"number": number, "x": x, "y": y, "heading_deg": _heading_deg(photo)}
            for (number, photo), (x, y) in zip(placed, scale.place(target, cameras), strict=True)
        ][::-1],
        "bar": scale.bar,
    }


def _heading_deg(photo: Row) -> float | None:
    return heading_of(PhotoRecord(heading_deg=photo["heading_deg"], pitch_deg=photo["pitch_deg"]))


def campaign_plan(tasks: list[TaskProgress]) -> dict[str, Any]:
    """Every task's place, numbered from 1."""
    places = [(each.task.lat, each.task.lon) for each in tasks]
    origin = centre(places)
    offsets = east_north(origin, places)
    middle = (offsets.min(axis=0) + offsets.max(axis=0)) / 2
    half_m = np.maximum(abs(offsets - middle).max(axis=0), DEFAULT_STANDOFF_M)
    scale = Scale((CAMPAIGN_REACH / half_m).min())
    drawn = ((offsets - middle) * (scale.per_m, -scale.per_m)).round(1).tolist()
    return {
        "marks": [
            {"number": number, "x": x, "y": y, "stage": each.stage}
            for number, (each, (x, y)) in enumerate(zip(tasks, drawn, strict=True), 1)
        ],
        "bar": scale.bar,
    }
