"""A growing set of views, with what every other view would add kept up to date."""

from copy import copy

import numpy as np

from selection.arrays import Flags, Floats
from selection.methods.triselect.objective import Objective
from selection.thresholds import THRESHOLDS


class Cover:
    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.views: list[int] = []
        self.unseen = np.ones(objective.weights.shape)  # How much of each cell no view shows.
        self.share_seen = 0.0
        self.novelty = np.ones(len(self.unseen))  # The share of each view that is still unseen.
        self.earned = np.zeros(len(objective.facets), np.float32)
        self.blocked = np.zeros(len(self.unseen), np.intp)
        gains = np.einsum(
            "ij,ij->i", objective.link_shown, objective.weights[objective.link_targets]
        )
        self.surface_gains = np.bincount(objective.link_sources, gains, len(self.unseen))
        self.facet_gains = objective.facets.sum(0, dtype=np.float64)

    def copy(self) -> "Cover":
        twin = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | np.ndarray):
                setattr(twin, name, value.copy())
        return twin

    @property
    def gains(self) -> Floats:
        return np.asarray(self.objective.surface_weight * self.surface_gains + self.facet_gains)

    @property
    def reaches_new_side(self) -> Flags:
        """The views in a sector or cluster with no pick yet, or in as large a gap."""
        return np.asarray(self.facet_gains > 0.99 * THRESHOLDS.cluster_weight)

    @property
    def value(self) -> float:
        return self.objective.surface_weight * self.share_seen + float(self.earned.sum())

    def best_addition(self, merit: Floats) -> int | None:
        """The view of greatest gain times merit, of those with merit and no rival in the set."""
        gains = np.where((self.blocked == 0) & (merit > 0), self.gains * merit, -np.inf)
        best = int(gains.argmax())
        return best if np.isfinite(gains[best]) else None

    def add(self, view: int) -> None:
        self.views.append(view)
        self._update(view, 1, np.maximum(self.earned, self.objective.facets[:, view]))

    def remove(self, view: int) -> None:
        self.views.remove(view)
        self._update(view, -1, self.objective.facets[:, self.views].max(1, initial=0))

    def _update(self, view: int, sign: int, earned: Floats) -> None:
        objective = self.objective
        self.blocked[objective.rivals_of(view)] += sign
        self.blocked[view] += sign

        links = objective.links_from(view)
        seen = objective.link_targets[links]
        before = self.unseen[seen]
        after = before * (1 - objective.link_shown[links].astype(np.float64)) ** sign
        self.unseen[seen] = after
        self.novelty[seen] = (after * objective.content[seen]).sum(1)
        change = (after - before) * objective.weights[seen]
        self.share_seen -= float(change.sum())

        # Whatever else shows the views that this one shows now gains less, or more.
        starts = objective.links_into[seen]
        counts = objective.links_into[seen + 1] - starts
        owners = np.repeat(np.arange(len(seen)), counts)
        others = np.arange(len(owners)) + (starts - counts.cumsum() + counts)[owners]
        changes = np.einsum(
            "ij,ij->i", objective.link_shown[others], change.astype(np.float32)[owners]
        )
        np.add.at(self.surface_gains, objective.link_sources[others], changes.astype(np.float64))

        # Adding raises what is earned and removing lowers it, in every row that moves.
        moved = np.flatnonzero(earned != self.earned)
        low, high = np.minimum(self.earned, earned), np.maximum(self.earned, earned)
        between = objective.facets[moved].clip(low[moved, None], high[moved, None])
        self.facet_gains -= sign * (between.sum(0) - low[moved].sum())
        self.earned = earned
