"""A preview model seen from above: where it lies on the map, and what to draw there."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from selection import geo
from selection.reconstruction.workspace import Preview

STRAY_SHARE = 0.03  # The furthest points are sky and distant hills, and would shrink the rest.
MARGIN_SHARE = 0.06
DOTS_ACROSS = 260
CAMERAS_ACROSS = 70


@dataclass(frozen=True, slots=True)
class Plan:
    """A square round the cameras and most of the points, in the model's units."""

    solved: Preview
    west: float
    north: float
    side: float

    @classmethod
    def of(cls, solved: Preview) -> Self:
        points = np.array([each[:2] for each in solved.points]).reshape(-1, 2)
        spots = [(each.east, each.north) for each in solved.cameras]
        if len(points):
            spots += np.quantile(points, [STRAY_SHARE, 1 - STRAY_SHARE], axis=0).tolist()
        low, high = np.min(spots, axis=0), np.max(spots, axis=0)
        side = float((high - low).max() * (1 + 2 * MARGIN_SHARE))
        east, north = ((low + high) / 2).tolist()
        return cls(solved, east - side / 2, north + side / 2, side)

    @property
    def dot_size(self) -> float:
        return self.side / DOTS_ACROSS

    @property
    def camera_size(self) -> float:
        return self.side / CAMERAS_ACROSS

    @property
    def bounds(self) -> list[geo.Point] | None:
        """The north-west and south-east corners, or None when GPS could not place it."""
        corners = (self.west, self.north), (self.west + self.side, self.north - self.side)
        return self.solved.origin and [self.solved.position(*each) for each in corners]
