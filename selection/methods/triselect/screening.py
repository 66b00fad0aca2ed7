"""Which photos may be picked: sharp enough, and of the subject."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from selection.methods import LeftOut
from selection.methods.triselect.graph import MatchGraph
from selection.methods.triselect.standpoints import (
    OTHER_WAY_DEG,
    Flags,
    Indices,
    Numbers,
    Standpoints,
)
from selection.photos import Photo
from selection.results import Outcome
from selection.visual.likeness import likeness
from selection.visual.store import Rows

TINY_PX = 48
BLANK_CONTRAST = 3
AS_SHARP = 0.8
VOUCHING_STRENGTH = 0.25
SUBJECT_VIEWS = 3  # A burst of one cat is one view, however many photos it has.
ERRORS_FROM_VERIFIED = 4  # GPS errors from any verified photo that make a new viewpoint.
ERRORS_FROM_SPARSE = 1.5
RANGE_SLACK = 0.14  # From afar, a move of this share of the range matters as little as GPS error.
MINOR_SHARE = 0.25  # Of the largest group's views.
AERIAL_M = 10
ALIKE = 0.44  # About 98% of true far sides reach this likeness, and a quarter of unrelated photos.
LIKENESS_EXAMPLES = 128
AMPLE_PIXELS = 12e6

TINY = LeftOut(Outcome.LOW_QUALITY, "Too small to show anything")
BLANK = LeftOut(Outcome.LOW_QUALITY, "Blank: the picture is one flat colour")
BLURRED = LeftOut(Outcome.LOW_QUALITY, "Blurred: much less sharp than the other photos")
POINTS_AWAY = LeftOut(Outcome.OFF_TOPIC, "Points away from the target, and matches no photo of it")
UNLIKE_NEIGHBOURS = LeftOut(
    Outcome.OFF_TOPIC, "Does not match the photos of the subject taken from the same place"
)
UNMATCHED = LeftOut(Outcome.OFF_TOPIC, "Does not match any photo of the subject")
UNLIKE_SUBJECT = LeftOut(
    Outcome.OFF_TOPIC, "Matches no photo of the subject, and is unlike them in colour and texture"
)
UNLIKE_REFERENCE = LeftOut(Outcome.OFF_TOPIC, "Does not show the subject of the reference photo")


@dataclass(frozen=True, slots=True)
class Screening:
    """Flags are for each photo, and `components` for each view."""

    faults: dict[int, LeftOut]
    verified: Flags
    intruding: Flags
    likeness: Numbers  # To the subject's photos. 1 where it was not asked.
    components: Indices


def quality(photos: Sequence[Photo], summaries: Rows) -> Numbers:
    """For choosing between photos of much the same thing; only ratios mean anything."""
    pixels = np.array([(p.record.width_px or 1000) * (p.record.height_px or 1000) for p in photos])
    detail = np.minimum(pixels / AMPLE_PIXELS, 1) ** 0.15
    scores: Numbers = summaries["sharpness"] * detail * (1 - 0.8 * summaries["clipped"])
    return scores


def screen(
    graph: MatchGraph,
    summaries: Rows,
    standpoints: Standpoints,
    *,
    points_away: Flags,
    confirmed: Flags,
    is_reference: Flags,
    periods: Indices,
) -> Screening:
    tiny = summaries["decoded_px"] < TINY_PX
    blank = summaries["contrast"] < BLANK_CONTRAST
    blurred = _blurred(graph, summaries["sharpness"], ~tiny & ~blank)
    sound = ~(tiny | blank | blurred) | confirmed | is_reference

    has_sound_photo = np.bincount(graph.view_of, sound, graph.size) > 0
    live = has_sound_photo[graph.sources] & has_sound_photo[graph.targets]
    _, components = connected_components(graph.matrix(graph.strengths, live), directed=False)
    component_of = components[graph.view_of]

    anchors = np.isin(component_of, component_of[is_reference]) & sound
    has_reference = bool((anchors & ~is_reference).any())
    if not has_reference:
        anchors = _subject(graph, live, sound, components, periods)
    # A reference that matches nothing leaves it open whether the crowd shot the right thing.
    verified = anchors & (has_reference or not is_reference.any())

    faults: dict[int, LeftOut] = {}

    def blame(photos: Flags, fault: LeftOut) -> None:
        for photo in np.flatnonzero(photos & ~confirmed).tolist():
            faults.setdefault(photo, fault)

    blame(tiny, TINY)
    blame(blank, BLANK)
    blame(blurred, BLURRED)
    blame(~anchors & points_away, POINTS_AWAY)
    intruding = np.zeros_like(sound)
    if not has_reference and not _dominates(graph, anchors, sound):
        return Screening(faults, verified | confirmed, intruding, np.ones(len(sound)), components)

    # A drone over the site shows the site, though water and treetops match nothing.
    aerial = standpoints.places_m[:, 2] >= AERIAL_M
    # Snow or scaffolding can make a whole period match nothing else.
    strays = ~anchors & np.isin(periods, periods[anchors])
    unplaced = ~(standpoints.placed & standpoints.placed[anchors].any())
    if has_reference:
        near = _near_verified(graph, standpoints, strays, anchors, ERRORS_FROM_VERIFIED)
        blame(near | (strays & unplaced), UNLIKE_REFERENCE)
    else:
        strays &= ~aerial
        close_knit = _is_close_knit(graph, live, anchors)
        errors = ERRORS_FROM_VERIFIED if close_knit else ERRORS_FROM_SPARSE
        blame(_near_verified(graph, standpoints, strays, anchors, errors), UNLIKE_NEIGHBOURS)
        blame(strays & unplaced & close_knit, UNMATCHED)
        if close_knit:
            intruding = _intruders(graph, standpoints, anchors, components) & ~confirmed

    # What is left stands apart: the only photos of a side, or strangers where no one else stood.
    left = sound & ~aerial
    left[list(faults)] = False
    alike = _likeness_to_subject(graph, summaries, components, left, anchors & ~aerial)
    vouched = np.isin(component_of, component_of[confirmed | is_reference | aerial])
    blame((alike < ALIKE) & left & ~vouched, UNLIKE_SUBJECT)
    return Screening(faults, (verified & ~intruding) | confirmed, intruding, alike, components)


def _blurred(graph: MatchGraph, sharpness: Numbers, has_content: Flags) -> Flags:
    """Well below the pool's sharper photos, unless a sound photo of the same thing is as soft."""
    if not has_content.any():
        return has_content
    standard = np.quantile(sharpness[has_content], 0.75)
    suspect = sharpness < min(0.75 * standard, 0.15 + 0.28 * standard)
    best = np.zeros(graph.size)
    np.maximum.at(best, graph.view_of, sharpness)
    sound = np.bincount(graph.view_of, ~suspect, graph.size) > 0
    vouches = (graph.strengths > VOUCHING_STRENGTH) & (
        best[graph.targets] > AS_SHARP * best[graph.sources]
    )
    while (cleared := vouches & sound[graph.sources] & ~sound[graph.targets]).any():
        sound[graph.targets[cleared]] = True
    return np.asarray(
        suspect & ~(sound[graph.view_of] & (sharpness > AS_SHARP * best[graph.view_of]))
    )


def _subject(
    graph: MatchGraph, live: Flags, sound: Flags, components: Indices, periods: Indices
) -> Flags:
    """The photos in groups of several distinct views."""
    component_of = components[graph.view_of]
    repeated = graph.sources[live & graph.same_view & (graph.targets < graph.sources)]
    views = np.bincount(components[np.setdiff1d(graph.view_of[sound], repeated)], None, graph.size)
    subject: Flags = (views >= SUBJECT_VIEWS)[component_of] & sound
    if _dominates(graph, subject, sound):
        return subject
    # A fixed site may have a single view, which vouches for itself by recurring.
    visits = np.unique(np.column_stack([component_of, periods])[sound], axis=0)[:, 0]
    recurs = np.bincount(visits, None, graph.size)
    return subject | ((recurs >= max(2, recurs.max() / 3))[component_of] & sound)


def _dominates(graph: MatchGraph, subject: Flags, sound: Flags) -> bool:
    """Whether enough photos match each other to say what the subject is."""
    views, all_views = (len(np.unique(graph.view_of[each])) for each in (subject, sound))
    share = max(subject.sum() / max(sound.sum(), 1), views / max(all_views, 1))
    return bool(share >= 0.6 or (share >= 0.25 and views >= 10))


def _is_close_knit(graph: MatchGraph, live: Flags, subject: Flags) -> bool:
    """Whether one more view of the subject would have matched. Round a sparse ring it may not."""
    views = np.unique(graph.view_of[subject])
    degrees = np.bincount(graph.sources, live, graph.size)[views]
    support = np.bincount(graph.sources, live * graph.strengths, graph.size)[views]
    return bool(np.median(degrees) >= 4 or np.median(support) >= 0.4)


def _in_minor_groups(graph: MatchGraph, subject: Flags, components: Indices) -> Flags:
    views = np.bincount(components[np.unique(graph.view_of[subject])], None, graph.size)
    return np.asarray(subject & (views < MINOR_SHARE * views.max())[components[graph.view_of]])


def _likeness_to_subject(
    graph: MatchGraph, summaries: Rows, components: Indices, asked: Flags, subject: Flags
) -> Numbers:
    """For each photo, its group's mean likeness to the subject's main groups; 1 if not asked."""

    def one_of_each_view(photos: Flags) -> Indices:
        return np.flatnonzero(photos)[np.unique(graph.view_of[photos], return_index=True)[1]]

    main = subject & ~_in_minor_groups(graph, subject, components)
    examples, others = one_of_each_view(main)[:LIKENESS_EXAMPLES], one_of_each_view(asked & ~main)
    if not len(examples) or not len(others):
        return np.ones(len(asked))
    component_of = components[graph.view_of]
    scores = likeness(summaries[others], summaries[examples])
    totals = np.bincount(component_of[others], scores, graph.size)
    counts = np.bincount(component_of[others], minlength=graph.size)
    return np.where(counts > 0, totals / np.maximum(counts, 1), 1)[component_of]


def _intruders(
    graph: MatchGraph, photos: Standpoints, subject: Flags, components: Indices
) -> Flags:
    """Small groups shot from where the main one was: close-ups, night shots, or something else."""
    component_of, minor = components[graph.view_of], _in_minor_groups(graph, subject, components)
    near = _near_verified(graph, photos, minor, subject & ~minor, ERRORS_FROM_VERIFIED)
    mostly_near = np.bincount(component_of, near) > np.bincount(component_of, minor) / 2
    return np.asarray(mostly_near[component_of])


def _near_verified(
    graph: MatchGraph, photos: Standpoints, strays: Flags, verified: Flags, errors: float
) -> Flags:
    """Strays that stand where the subject was shot from, so that they should have matched."""
    near = np.zeros(len(strays), bool)
    anchors, asked = (
        np.flatnonzero(verified & photos.placed),
        np.flatnonzero(strays & photos.placed),
    )
    if len(anchors) and len(asked):
        ranks = range(1, min(len(anchors), 12) + 1)
        gaps_m, nearest = KDTree(photos.places_m[anchors]).query(
            photos.places_m[asked], list(ranks)
        )
        ranges_m = np.linalg.norm(photos.places_m[asked], axis=1) * photos.has_target
        close = (
            gaps_m <= errors * np.maximum(photos.errors_m[asked], RANGE_SLACK * ranges_m)[:, None]
        )
        # Round a small subject GPS cannot tell the sides apart, but the compass can.
        turns_deg = photos.turns_deg(asked[:, None], anchors[nearest])
        other_way = (close & (turns_deg > OTHER_WAY_DEG)).any(1) & ~(
            turns_deg <= OTHER_WAY_DEG
        ).any(1)
        near[asked] = close.any(1) & ~(other_way & photos.has_target)
    # One picture was taken from one place, so a copy with a stray fix shares the verdict.
    twins = graph.sources[graph.same_view & np.isin(graph.targets, graph.view_of[near])]
    return strays & np.isin(graph.view_of, [*graph.view_of[near], *twins])
