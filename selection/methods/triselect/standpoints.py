"""Where cameras stood and which way they looked, with how far that can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from selection import geo
from selection.arrays import Flags, Floats, Indices
from selection.plane import Plane
from selection.prefilter import likely_height_m
from selection.records import PhotoRecord
from selection.sectors import TYPICAL_GPS_ERROR_M, heading_of
from selection.task import TaskSpec
from selection.thresholds import THRESHOLDS

if TYPE_CHECKING:
    from shapely import Geometry


def _height_m(record: PhotoRecord) -> float:
    """A drone that states no height still looks down from the air."""
    height_m = likely_height_m(record)
    return THRESHOLDS.aerial_m if height_m is None else height_m


@dataclass(frozen=True, slots=True)
class Standpoints:
    """A row for each photo or view. What is unknown is NaN, and fails every comparison."""

    places_m: Floats  # (n, 3): east and north of the target, and height.
    errors_m: Floats
    headings_deg: Floats
    has_target: bool
    shape: "Geometry | None" = None  # In the same metres.

    @classmethod
    def of(cls, records: Sequence[PhotoRecord], trusted: Flags, task: TaskSpec) -> Self:
        rows = [
            (
                each.lat,
                each.lon,
                _height_m(each),
                max(each.accuracy_m or 0, TYPICAL_GPS_ERROR_M),
                heading_of(each),
            )
            for each in records
        ]
        table = np.array(rows, np.float64)
        places = np.full((len(rows), 3), np.nan)
        if task.station:  # Everyone stood on one spot, so readings that differ are only noise.
            places[:, :2], places[:, 2] = 0, table[:, 2]
            return cls(places, table[:, 3], np.full(len(rows), np.nan), has_target=False)
        placed = trusted & ~np.isnan(table[:, :2]).any(1)
        if placed.any():
            points = table[placed, :2]
            places[placed, :2] = geo.east_north(task.target or geo.centre(points), points)
            places[placed, 2] = table[placed, 2]
        shape = task.shape.on(Plane(task.target)) if task.shape and task.target else None
        return cls(places, table[:, 3], table[:, 4], task.target is not None, shape)

    @property
    def placed(self) -> Flags:
        return ~np.isnan(self.places_m[:, 0])

    @property
    def aerial(self) -> Flags:
        return np.asarray(self.places_m[:, 2] >= THRESHOLDS.aerial_m)

    def aim(self) -> Floats:
        """1 where the compass puts the target in the frame, -1 where it cannot be, else 0.

        A drone looks along its flight line, and near the target every direction may show it.
        """
        east, north = self.places_m[:, :2].T
        misses_deg = geo.turn_deg(self.headings_deg, np.degrees(np.arctan2(-east, -north)))
        slack_m, range_m = self.errors_m + THRESHOLDS.subject_radius_m, np.hypot(east, north)
        allowed_deg = THRESHOLDS.facing_deg + np.degrees(np.arctan2(slack_m, range_m))
        can_tell = self.has_target & (range_m > slack_m) & ~self.aerial
        return np.where(can_tell, np.nan_to_num(np.sign(allowed_deg - misses_deg)), 0)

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
        return Standpoints((sums / totals).T, totals**-0.5, headings, self.has_target, self.shape)

    def sides(self) -> Floats:
        """Unit vectors from the target to each camera, shorter where the camera is near it."""
        offsets = self.places_m - self._nearest_m()
        lengths = np.linalg.norm(offsets, axis=1, keepdims=True)
        sides: Floats = offsets / np.maximum(lengths, THRESHOLDS.near_target_m)
        return sides

    def _nearest_m(self) -> Floats:
        """The point of the target that is nearest to each camera."""
        nearest = np.zeros_like(self.places_m)
        if self.shape is not None:
            import shapely

            ways = shapely.shortest_line(self.shape, shapely.points(self.places_m[self.placed, :2]))
            nearest[self.placed, :2] = shapely.get_coordinates(ways)[::2]
        return nearest

    def gaps_m(self, first: Indices, second: Indices) -> Floats:
        gaps: Floats = np.linalg.norm(self.places_m[first] - self.places_m[second], axis=-1)
        return gaps

    def turns_deg(self, first: Indices, second: Indices) -> Floats:
        return geo.turn_deg(self.headings_deg[first], self.headings_deg[second])

    def on_other_sides(self, first: Indices, second: Indices) -> Flags:
        """True where two cameras cannot have seen the same face, however alike their photos."""
        turns_deg = self.turns_deg(first, second)
        look_one_way = turns_deg < THRESHOLDS.other_side_deg / 2
        have_moved = self._errors_apart(first, second) > THRESHOLDS.errors_apart / 2
        have_turned = have_moved & (turns_deg > THRESHOLDS.other_way_deg)
        return np.asarray(have_turned | (self.stand_apart(first, second) & ~look_one_way))

    def stand_apart(self, first: Indices, second: Indices) -> Flags:
        """True where two cameras stand on different sides, by more than GPS may be off."""
        errors_apart = self._errors_apart(first, second)
        if not self.has_target:
            return errors_apart > 2 * THRESHOLDS.errors_apart
        sides = self.sides()
        chords = np.linalg.norm(sides[first] - sides[second], axis=-1)
        around = chords > 2 * np.sin(np.radians(THRESHOLDS.other_side_deg / 2))
        return np.asarray(around & (errors_apart > THRESHOLDS.errors_apart))

    def _errors_apart(self, first: Indices, second: Indices) -> Floats:
        errors_m = np.maximum(self.errors_m, TYPICAL_GPS_ERROR_M)
        return np.asarray(self.gaps_m(first, second) / np.hypot(errors_m[first], errors_m[second]))
