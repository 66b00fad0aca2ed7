"""Which walls or stretches a photo shows.

GPS is poor beside a wall, so no reading is trusted alone. Cameras are tried all round the fix and
the compass reading, and each is weighed by how near it is to them and how well it sees the target.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from selection import sight
from selection.arrays import Floats
from selection.plane import XY, Point, bearing_deg, step
from selection.shapes import Shape
from selection.sides import Sides

# Offsets from the fix in GPS errors, and from the compass reading, with how likely each is.
_STEPS = np.array(
    [(0, 0)]
    + [step((0, 0), way_deg, 0.8) for way_deg in range(0, 360, 60)]
    + [step((0, 0), way_deg, 1.7) for way_deg in range(15, 360, 30)]
)
_STEP_CHANCES = np.exp(-np.square(_STEPS).sum(1))
_TURNS_DEG, _TURN_CHANCES = np.array([0, -20, 20]), np.array([0.5, 0.25, 0.25])

GLIMPSE = 0.05  # A camera that shows less of every side does not see the target.
LIKELY = 0.4  # The best side must earn this share of what the cameras see, or nothing is sure.
ALSO_SHOWN = 0.9 * sight.SHOWS  # A mean over cameras, of which some miss part of the wall.
MOST_SHOWN = 3  # From afar, a frame takes in more sides than it can show.


@dataclass(frozen=True, slots=True)
class Camera:
    position: Point
    error_m: float
    heading_deg: float | None
    fov_deg: float
    is_aloft: bool  # It sees over the neighbours.


class Scene:
    """A shape among its neighbours, on the plane of its sides."""

    def __init__(
        self, sides: Sides, shape: Shape, neighbours: tuple[Shape, ...], shut: tuple[int, ...]
    ) -> None:
        self.sides, self._shut = sides, list(shut)
        others = [each.on(sides.plane) for each in neighbours]
        own = [shape.on(sides.plane)] if shape.is_footprint else []
        # The main walls stand in for its own outline, whose bays would hide them.
        self._own_edges = sides.segments if own else sides.segments[:0]
        self._all_edges = np.vstack([self._own_edges, sight.edges_of(others)])
        self._indoors = shapely.STRtree(own + others)

    def sides_shown(self, camera: Camera) -> tuple[int, ...]:
        """The best shown first. Empty when it sees none, or too vague a fix leaves it open."""
        fix = self.sides.plane.xy(*camera.position)
        scores, seen = self._scores(fix, camera, camera.heading_deg)
        best = int(scores.argmax())
        if not seen or scores[best] < LIKELY * seen:
            return ()
        if camera.heading_deg is None and camera.fov_deg < 360:
            # Facing the best side, what else is in the frame?
            scores, _ = self._scores(fix, camera, bearing_deg(fix, self.sides[best].middle))
        ranked = np.argsort(-scores, kind="stable").tolist()
        others = [each for each in ranked if each != best and scores[each] >= ALSO_SHOWN]
        return (best, *others[: MOST_SHOWN - 1])

    def _scores(self, fix: XY, camera: Camera, heading_deg: float | None) -> tuple[Floats, float]:
        """Each side's mean score, and the mean of each camera's best."""
        eyes, chances = fix + camera.error_m * _STEPS, _STEP_CHANCES.copy()
        if not camera.is_aloft:
            chances[self._indoors.query(shapely.points(eyes), "within")[0]] = 0
        eyes, chances = eyes[chances > 0], chances[chances > 0]
        headings_deg = np.full(len(eyes), np.nan)
        if heading_deg is not None:
            headings_deg = np.tile(heading_deg + _TURNS_DEG, len(eyes))
            eyes, chances = (
                eyes.repeat(len(_TURNS_DEG), 0),
                np.outer(chances, _TURN_CHANCES).ravel(),
            )
        blockers = self._own_edges if camera.is_aloft else self._all_edges
        shown = sight.shown(self.sides.segments, eyes, headings_deg, camera.fov_deg, blockers)
        shown[:, self._shut] = 0
        best = shown.max(1)
        weights = chances * best * (best > GLIMPSE)
        weights /= weights.sum() or 1
        return weights @ shown, float(weights @ best)


scene_of = lru_cache(maxsize=64)(Scene)


@lru_cache(maxsize=20_000)
def sides_shown(scene: Scene, camera: Camera) -> tuple[int, ...]:
    """Remembered, as every run places every photo again."""
    return scene.sides_shown(camera)
