"""Which photos the model looks at, and what it finds in the way of the subject.

A look costs as much as reading two photos, so a view that matches another well goes without.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from selection.arrays import Flags, Floats, Indices, Rows
from selection.methods import Pool
from selection.methods.triselect.facts import Facts
from selection.methods.triselect.graph import MatchGraph
from selection.thresholds import THRESHOLDS
from selection.visual import model
from selection.visual.look import LOOK, PATCHES
from selection.visual.matching import CELLS, GRID

_CELL_OF_PATCH = ((np.arange(PATCHES) + 0.5) * GRID / PATCHES).astype(np.intp)


@dataclass(frozen=True, slots=True)
class Looks:
    photos: Indices  # Those that were looked at, in ascending order. Empty with no model.
    rows: Rows  # A `LOOK` for each of them.
    covered: Floats  # For every photo, the share that something before the lens hides,
    people: Floats  # and the share that people take up. 0 where no look was taken.

    @classmethod
    def at(cls, wanted: Flags, facts: Facts, pool: Pool) -> Self:
        photos = np.flatnonzero(wanted & (model.session() is not None))
        chosen = [facts.photos[at] for at in photos.tolist()]
        rows = pool.index.looks(chosen, pool.progress) if chosen else np.empty(0, LOOK)
        covered, people = np.zeros((2, len(wanted)))
        covered[photos] = (rows["cover"] > THRESHOLDS.patch_chance).mean((1, 2))
        is_person = rows["person"] > THRESHOLDS.patch_chance
        people[photos] = (is_person & ~_fixed_patches(facts.graph, photos)).mean((1, 2))
        return cls(photos, rows, covered, people)

    @property
    def clearness(self) -> Floats:
        """For every photo: 1, or less as more of it is covered or taken up by people."""
        return np.asarray(0.5 ** ((self.covered + self.people) / THRESHOLDS.in_the_way_halving))


def _fixed_patches(graph: MatchGraph, photos: Indices) -> Flags:
    """(photos, rows, columns): what several other views show too. A figure there is a statue."""
    views, row_of = np.unique(graph.view_of[photos], return_inverse=True)
    edges = np.flatnonzero(np.isin(graph.targets, views))
    witnesses = np.zeros((len(views), CELLS))
    np.add.at(witnesses, np.searchsorted(views, graph.targets[edges]), graph.shown[edges] / 255)
    cells = witnesses[row_of].reshape(-1, GRID, GRID) >= THRESHOLDS.statue_views
    return np.asarray(cells[:, _CELL_OF_PATCH][:, :, _CELL_OF_PATCH])


def vouching_edges(graph: MatchGraph, live: Flags) -> Flags:
    """The edges between live views whose matches lie not only at the top and bottom."""
    middle = graph.shown.reshape(-1, GRID, GRID)[:, 2:-2].max((1, 2), initial=0)
    central = middle >= 255 * THRESHOLDS.central_support
    both_ways = central & central[graph.opposites]
    return np.asarray(both_ways & live[graph.sources] & live[graph.targets])


def examples(graph: MatchGraph, live: Flags, wanted: int) -> Flags:
    """The first few views of each group that matches firmly, or all the views of a loose crowd.

    One firm group alone needs none.
    """
    if graph.is_loose:
        return live
    firm = vouching_edges(graph, live) & (graph.strengths >= THRESHOLDS.firm_strength)
    views = np.flatnonzero(live)
    groups = graph.components(firm)[views]
    order = np.argsort(groups, kind="stable")
    ranks = np.arange(len(views)) - np.searchsorted(groups[order], groups[order])
    chosen = np.zeros(graph.size, bool)
    chosen[views[order][ranks < wanted]] = len(np.unique(groups)) > 1
    return chosen
