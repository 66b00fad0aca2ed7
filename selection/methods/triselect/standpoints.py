"""Where cameras stood and which way they looked, with how far that can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from selection import geo
from selection.prefilter import height_of
from selection.records import PhotoRecord
from selection.sectors import TYPICAL_GPS_ERROR_M, heading_of
from selection.task import TaskSpec

Numbers = NDArray[Any]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

NEAR_M = 3 * TYPICAL_GPS_ERROR_M  # Nearer to the target than this, a bearing is mostly GPS error.
ERRORS_APART = 3
OTHER_SIDE_DEG = 60
OTHER_WAY_DEG = 100


@dataclass(frozen=True, slots=True)
class Standpoints:
    """A row for each photo or view. What is unknown is NaN, and fails every comparison."""

    places_m: Numbers  # (n, 3): east and north of the target, and height.
    errors_m: Numbers
    headings_deg: Numbers
    has_target: bool

    @classmethod
    def of(cls, records: Sequence[PhotoRecord], trusted: Flags, task: TaskSpec) -> Self:
        rows = [
            (
                each.lat,
                each.lon,
                height_of(each),
                max(each.accuracy_m or 0, TYPICAL_GPS_ERROR_M),
                heading_of(each),
            )
            for each in records
        ]
        table = np.array(rows, np.float64)
        places = np.full((len(rows), 3), np.nan)
        placed = trusted & ~np.isnan(table[:, :2]).any(1)
        if placed.any():
            points = table[placed, :2]
            places[placed, :2] = geo.east_north(task.target or geo.centre(points), points)
            places[placed, 2] = table[placed, 2]
        return cls(places, table[:, 3], table[:, 4], task.target is not None)

    @property
    def placed(self) -> Flags:
        return ~np.isnan(self.places_m[:, 0])

    def merged(self, group_of: Indices, count: int) -> "Standpoints":
        """One row for each group, where many fixes of one spot average out their errors."""
        weights = self.placed / self.errors_m**2
        totals = np.bincount(group_of, weights, count)
        totals = np.where(totals > 0, totals, np.nan)
        sums = [
            np.bincount(group_of, axis * weights, count) for axis in np.nan_to_num(self.places_m.T)
        ]
        angles = np.radians(self.headings_deg)
        east, north = (
            np.bincount(group_of, np.nan_to_num(part(angles)), count) for part in (np.sin, np.cos)
        )
        headings = np.where(
            np.hypot(east, north) > 0.5, np.degrees(np.arctan2(east, north)), np.nan
        )
        return Standpoints((sums / totals).T, totals**-0.5, headings, self.has_target)

    def sides(self) -> Numbers:
        """Unit vectors from the target to each camera, shorter where the camera is near it."""
        lengths = np.linalg.norm(self.places_m, axis=1, keepdims=True)
        sides: Numbers = self.places_m / np.maximum(lengths, NEAR_M)
        return sides

    def gaps_m(self, first: Indices, second: Indices) -> Numbers:
        gaps: Numbers = np.linalg.norm(self.places_m[first] - self.places_m[second], axis=-1)
        return gaps

    def turns_deg(self, first: Indices, second: Indices) -> Numbers:
        turns: Numbers = np.abs(
            (self.headings_deg[first] - self.headings_deg[second] + 180) % 360 - 180
        )
        return turns

    def on_other_sides(self, first: Indices, second: Indices) -> Flags:
        """True where two cameras cannot have seen the same face, however alike their photos."""
        errors_m = np.maximum(self.errors_m, TYPICAL_GPS_ERROR_M)
        errors_apart = self.gaps_m(first, second) / np.hypot(errors_m[first], errors_m[second])
        turns_deg = self.turns_deg(first, second)
        if self.has_target:
            sides = self.sides()
            chords = np.linalg.norm(sides[first] - sides[second], axis=-1)
            around = chords > 2 * np.sin(np.radians(OTHER_SIDE_DEG / 2))
        else:
            around = errors_apart > 2 * ERRORS_APART
        apart = around & (errors_apart > ERRORS_APART) & ~(turns_deg < OTHER_SIDE_DEG / 2)
        return np.asarray(apart | ((turns_deg > OTHER_WAY_DEG) & (errors_apart > ERRORS_APART / 2)))
