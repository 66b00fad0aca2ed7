"""Groups of views that show one thing, by their matches and their looks."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from selection.arrays import Flags, Floats, Indices
from selection.methods.triselect.facts import Facts
from selection.methods.triselect.graph import names_of
from selection.methods.triselect.looks import Looks
from selection.thresholds import THRESHOLDS
from selection.visual.look import LOOK_LENGTH
from selection.visual.neighbours import NeighbourSearches


@dataclass(frozen=True, slots=True)
class Links:
    """Each look with its likest others, as pairs of views, the most alike first."""

    ends: Indices  # (links, 2)
    likeness: Floats
    sure: float  # The likeness that leaves no doubt, in this task.


@dataclass(frozen=True, slots=True)
class Groups:
    """A row for each view."""

    numbers: Indices
    borderline: Flags  # Joined to the bulk of its group only by a likeness that leaves some doubt.


def link_looks(facts: Facts, looks: Looks, sound: Flags, searches: NeighbourSearches) -> Links:
    rows = looks.rows[sound[looks.photos]]
    views = facts.graph.view_of[looks.photos[sound[looks.photos]]]
    names, among = names_of(rows["key"]), np.arange(len(rows))
    found = searches.find("looks", THRESHOLDS.likest_views, names, rows["whole"], among)
    found = found[views[found["row"]] != views[found["other"]]]
    found = found[np.argsort(-found["score"], kind="stable")]
    likeness = found["score"] / LOOK_LENGTH**2
    nearest = likeness[np.unique(found["row"], return_index=True)[1]]
    usual = np.quantile(nearest, 0.75) if len(nearest) else 1
    ends = np.column_stack([views[found["row"]], views[found["other"]]])
    return Links(ends, likeness, THRESHOLDS.sure_share * float(usual))


def joined_by_looks(components: Indices, live: Flags, links: Links, aims: Floats) -> Groups:
    """Joins the components of the match graph that look alike, the most alike first.

    `aims` is 1 for a component that faces the target, -1 for one that faces elsewhere, else 0.
    A lookalike neighbour faces elsewhere, and so is never joined to the subject.
    """
    sizes, aim_of = np.bincount(components, live).tolist(), aims.tolist()
    groups, borderline = DisjointSet(range(len(sizes))), np.zeros(len(sizes), bool)
    for ends, likeness in zip(components[links.ends].tolist(), links.likeness, strict=True):
        small, large = sorted((groups[end] for end in ends), key=sizes.__getitem__)
        if small == large or (aim_of[small] < 0) != (aim_of[large] < 0):
            continue
        if likeness >= likeness_needed(sizes[small], sizes[large]):
            if likeness < links.sure:
                borderline[list(groups.subset(small))] = True
            groups.merge(small, large)
            sizes[groups[small]] = sizes[small] + sizes[large]
    numbers = np.array([groups[each] for each in range(len(sizes))])
    return Groups(numbers[components], borderline[components])


def likeness_needed(views: float, other_views: float) -> float:
    """The more pairs two groups offer, the more alike their best one is by chance."""
    needed = THRESHOLDS.alike + THRESHOLDS.alike_by_pairs * math.log(views * other_views)
    return min(needed, THRESHOLDS.alike_in_any_crowd)
