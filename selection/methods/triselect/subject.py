"""Which group of photos is the subject, and how every other group stands to it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from selection.arrays import Flags, Floats, Indices
from selection.methods.triselect.facts import Facts
from selection.methods.triselect.groups import Links, joined_by_looks
from selection.methods.triselect.looks import Looks, vouching_edges
from selection.thresholds import THRESHOLDS
from selection.visual.look import LOOK_LENGTH


@dataclass(frozen=True, slots=True)
class Subject:
    """A row for each photo. Photos that are neither `shows` nor `other` are simply unproven."""

    groups: Indices
    shows: Flags
    borderline: Flags  # It counts for its side, but a surer photo is picked before it.
    other: Flags  # The subject is known, and the model sees something else here.
    is_settled: bool  # Enough photos agree on the subject for another to be called off topic.
    by_reference: bool
    faces_elsewhere: Flags
    likeness: Floats  # Of the photo's group to the subject, at its likest.


def find_subject(facts: Facts, sound: Flags, looks: Looks, links: Links) -> Subject:
    graph = facts.graph
    live = np.bincount(graph.view_of, sound, graph.size) > 0
    aims = facts.aims() * sound
    # Houses built to one plan match each other, so a match proves less than place and heading.
    view_aims = np.bincount(graph.view_of, aims)
    is_twin = view_aims[graph.sources] * view_aims[graph.targets] < 0
    is_twin &= graph.standpoints.stand_apart(graph.sources, graph.targets)
    components = graph.components(vouching_edges(graph, live) & ~is_twin)
    component_aims = np.sign(np.bincount(components[graph.view_of], aims))

    def grouped(component_aims: Floats) -> tuple[Indices, Flags, Flags]:
        joined = joined_by_looks(components, live, links, component_aims)
        elsewhere = component_aims[components] < 0
        return (
            joined.numbers[graph.view_of],
            joined.borderline[graph.view_of],
            elsewhere[graph.view_of],
        )

    groups, borderline, elsewhere = grouped(component_aims)
    leading = groups == _witness(facts, groups, sound, elsewhere).argmax()
    if (aims[leading] > 0).sum() < THRESHOLDS.facing_share * (aims[leading] != 0).sum():
        groups, borderline, elsewhere = grouped(np.zeros_like(component_aims))

    # From the air a place looks like nothing on the ground, so each level is judged by itself.
    aerial = facts.standpoints.aerial
    on_ground, ground_witness = _candidates(facts, groups, sound & ~aerial, elsewhere)
    in_air, _ = _candidates(facts, groups, sound & aerial, elsewhere)
    known = np.isin(groups, [*on_ground, *in_air])
    shows = np.isin(groups, [each[0] for each in (on_ground, in_air) if len(each) == 1])
    referred = np.isin(groups, groups[facts.is_reference])
    by_reference = bool((referred & sound & ~facts.is_reference).any())
    if by_reference:
        known = shows = referred
    elif facts.is_reference.any():
        shows = referred  # Nothing is like it, so the crowd may have shot the wrong thing.
    confirmed = np.isin(groups, groups[facts.confirmed])
    known, shows = known | confirmed, shows | confirmed

    has_look = np.isin(groups, groups[looks.photos])
    can_judge = by_reference or len(on_ground) > 0
    return Subject(
        groups=groups,
        shows=shows,
        borderline=borderline,
        other=~known & has_look & ~aerial & can_judge,
        is_settled=by_reference or ground_witness >= THRESHOLDS.settled_witness,
        by_reference=by_reference,
        faces_elsewhere=elsewhere,
        likeness=_likeness(looks, groups, known & sound),
    )


def _witness(facts: Facts, groups: Indices, among: Flags, elsewhere: Flags) -> Floats:
    """For each group: Σ over its senders of √(their distinct views, once in each period).

    So a burst cannot vouch for itself, and one person cannot outvote several.
    """
    senders = _numbered([each.sender for each in facts.photos])
    shots = np.column_stack([groups, senders, facts.graph.view_of, _numbered(facts.periods)])
    by_sender, counts = np.unique(
        np.unique(shots[among], axis=0)[:, :2], axis=0, return_counts=True
    )
    group_weights = np.ones(groups.max() + 1)
    group_weights[groups[elsewhere]] = THRESHOLDS.elsewhere_witness
    witness = np.bincount(by_sender[:, 0], np.sqrt(counts), len(group_weights))
    return np.asarray(witness * group_weights)


def _numbered(values: Sequence[str | None]) -> Indices:
    numbers: dict[str | None, int] = {}
    return np.array([numbers.setdefault(each, len(numbers)) for each in values])


def _candidates(
    facts: Facts, groups: Indices, among: Flags, elsewhere: Flags
) -> tuple[Indices, float]:
    """The groups that may be the subject (one, if it clearly leads), and the best witness."""
    witness = _witness(facts, groups, among, elsewhere)
    best = float(witness.max())
    candidates = np.flatnonzero(witness * THRESHOLDS.witness_lead > best)
    theirs = among & np.isin(groups, candidates)
    views, all_views = (len(np.unique(facts.graph.view_of[each])) for each in (theirs, among))
    is_common = views >= min(THRESHOLDS.subject_share * all_views, THRESHOLDS.subject_views)
    return candidates if is_common and best >= THRESHOLDS.verifying_witness else candidates[
        :0
    ], best


def _likeness(looks: Looks, groups: Indices, subject: Flags) -> Floats:
    vectors = looks.rows["whole"].astype(np.float32) / LOOK_LENGTH
    inside = subject[looks.photos]
    likest = np.zeros(groups.max() + 1)
    scores = vectors[~inside] @ vectors[inside][: THRESHOLDS.subject_looks].T
    np.maximum.at(likest, groups[looks.photos[~inside]], scores.max(1, initial=0))
    return likest[groups]
