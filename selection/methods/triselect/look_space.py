"""How far apart two views are by their looks, for a crowd whose photos match too little to say."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from selection.arrays import Flags, Floats, Indices
from selection.methods.triselect.graph import MatchGraph
from selection.methods.triselect.looks import Looks
from selection.thresholds import THRESHOLDS
from selection.visual.look import LOOK_LENGTH


@dataclass(frozen=True, slots=True)
class LookSpace:
    vectors: Floats  # (views, 384): the class token of one photo of each view, or zeros.
    sides: Floats  # (views, 3): from the target towards the camera; NaN when unknown.

    @classmethod
    def of(cls, graph: MatchGraph, looks: Looks) -> Self | None:
        """None where matches say enough, or there is no model."""
        if not graph.is_loose or not len(looks.photos):
            return None
        vectors = np.zeros((graph.size, looks.rows["whole"].shape[1]), np.float32)
        vectors[graph.view_of[looks.photos]] = looks.rows["whole"] / LOOK_LENGTH
        return cls(vectors, graph.standpoints.sides())

    def turns_deg(self, views: Indices | list[int]) -> Floats:
        """(len(views), all views). Two sides of a building may look alike, so GPS sets a floor."""
        unlikeness = np.maximum(THRESHOLDS.same_look - self.vectors[views] @ self.vectors.T, 0)
        by_place = np.degrees(np.linalg.norm(self.sides[views, None] - self.sides, axis=-1))
        return np.asarray(np.fmax(THRESHOLDS.deg_per_likeness * unlikeness, by_place))

    def repeats(self, view: int) -> Flags:
        """The views that are this one in other light."""
        return np.asarray(self.turns_deg([view])[0] < THRESHOLDS.same_look_deg)
