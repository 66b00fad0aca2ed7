"""All that is known of a pool before anything is picked. A new budget reuses it whole."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from selection.methods import Pool
from selection.methods.triselect.cover import Cover
from selection.methods.triselect.graph import MatchGraph, build_graph
from selection.methods.triselect.objective import CLUSTER_WEIGHT, SECTOR_WEIGHT, build_objective
from selection.methods.triselect.screening import MINOR_SHARE, Screening, quality, screen
from selection.methods.triselect.standpoints import Flags, Indices, Numbers, Standpoints
from selection.periods import period_of
from selection.photos import Decision, Photo
from selection.sectors import Placement, place
from selection.visual.keypoints import Floats

QUALITY_POWER = 0.1  # Quality settles near ties, and no more.
UNVERIFIED = 0.5
INTRUDING = 0.3


@dataclass(frozen=True)
class Evidence:
    """Arrays have a row for each of `photos`, unless they say otherwise."""

    photos: Sequence[Photo]
    graph: MatchGraph
    screening: Screening
    eligible: Flags
    pinned: Flags
    quality: Numbers
    stand_ins: Indices  # The photo whose position is used: itself, or else its best match.
    placements: Sequence[Placement]
    periods: Sequence[str | None]
    faces: Indices  # For each view, its best eligible photo, or -1.
    cover: Cover | None  # Nothing picked yet. None when nothing is eligible.

    @cached_property
    def merit(self) -> Numbers:
        """For each view: near 1, and 0 when it has no eligible photo."""
        scores = np.maximum(self.quality[self.faces], 1e-3) ** QUALITY_POWER
        return np.where(self.faces >= 0, scores, 0)

    @cached_property
    def unverified(self) -> Flags:
        """For each view."""
        return ~self.screening.verified[self.faces]

    @cached_property
    def in_reserve(self) -> Flags:
        """The unverified views of sectors that a verified photo covers."""
        spots = [self.placements[face] for face in self.faces.tolist()]
        sure = np.flatnonzero(self.eligible & self.screening.verified).tolist()
        covered = {self.placements[at] for at in sure}
        taken = [spot.sector is not None and spot in covered for spot in spots]
        return self.unverified & taken

    @cached_property
    def positions(self) -> dict[str, int]:
        return {photo.id: at for at, photo in enumerate(self.photos)}


def gather(pool: Pool) -> Evidence:
    inputs = (
        [(each.id, each.sha256, each.record, each.decision) for each in pool.photos],
        [(each.id, each.sha256) for each in pool.references],
        replace(pool.task, budget=None),
        pool.viewpoints.clusters,
        pool.doubtful,
    )
    return pool.index.remember(inputs, lambda: _gather(pool))


def _gather(pool: Pool) -> Evidence:
    competing, references = (
        {each.id for each in group} for group in (pool.photos, pool.references)
    )
    outside = [each for each in pool.references if each.id not in competing]
    photos = sorted([*pool.photos, *outside], key=lambda each: (each.sha256, each.id))
    records = [each.record for each in photos]
    competes = np.array([each.id in competing for each in photos])
    doubtful = np.array([each.id in pool.doubtful for each in photos])
    pinned = np.array([each.decision == Decision.PIN for each in photos]) & competes
    summaries = pool.index.summaries(photos)
    standpoints = Standpoints.of(records, competes & ~doubtful, pool.task)
    graph = build_graph(pool, photos, summaries, standpoints)

    stand_ins = _stand_ins(graph, standpoints.placed)
    own = [place(each, pool.task) for each in records]
    placements = [
        spot if at == source else replace(own[source], band=spot.band)
        for at, (spot, source) in enumerate(zip(own, stand_ins.tolist(), strict=True))
    ]
    periods = [period_of(each, pool.task) for each in records]
    screening = screen(
        graph,
        summaries,
        standpoints,
        points_away=np.array([spot.points_away for spot in own]),
        confirmed=pinned | (competes & [each.decision == Decision.CONFIRM for each in photos]),
        is_reference=np.array([each.id in references for each in photos]),
        periods=np.unique([each or "" for each in periods], return_inverse=True)[1],
    )
    eligible = competes & ~(doubtful & ~standpoints.placed[stand_ins])
    eligible[list(screening.faults)] = False

    scores = quality(photos, summaries)
    # A photo with its own position is worth more in an export than a slightly sharper one.
    ranked = np.lexsort((scores * (1 + 0.1 * standpoints.placed), pinned))
    ranked = ranked[eligible[ranked]]
    faces = np.full(graph.size, -1)
    faces[graph.view_of[ranked]] = ranked
    evidence = Evidence(
        photos,
        graph,
        screening,
        eligible,
        pinned,
        scores,
        stand_ins,
        placements,
        periods,
        faces,
        None,
    )
    if not eligible.any():
        return evidence
    objective = build_objective(graph, faces >= 0, _trust(evidence), _sides(evidence, pool))
    return replace(evidence, cover=Cover(objective))


def _stand_ins(graph: MatchGraph, placed: Flags) -> Indices:
    by_view = np.full(graph.size, -1)
    by_view[graph.view_of[placed]] = np.flatnonzero(placed)
    edges = np.flatnonzero((by_view[graph.sources] < 0) & (by_view[graph.targets] >= 0))
    edges = edges[np.argsort(graph.strengths[edges], kind="stable")]
    by_view[graph.sources[edges]] = by_view[graph.targets[edges]]
    found = by_view[graph.view_of]
    return np.where(placed | (found < 0), np.arange(len(placed)), found)


def _trust(evidence: Evidence) -> Numbers:
    """Less than 1 for a view that is unverified, or in a group much smaller than the main one."""
    usable, components = evidence.faces >= 0, evidence.screening.components
    sizes = np.bincount(components, usable)
    minor = np.minimum(sizes[components] / (MINOR_SHARE * sizes.max()), 1)
    trust: Numbers = minor * np.where(evidence.unverified, UNVERIFIED, 1)
    return np.where(evidence.screening.intruding[evidence.faces], INTRUDING * trust, trust)


def _sides(evidence: Evidence, pool: Pool) -> Floats:
    """A row for each sector of each height band, and for each cluster, with its views' worth."""
    matched = np.bincount(evidence.graph.sources, minlength=evidence.graph.size) > 0
    rows: dict[object, Floats] = {}
    for view, face in enumerate(evidence.faces.tolist()):
        if face < 0:
            continue
        spot = evidence.placements[face]
        # A side goes to a verified photo, else to one that matches something, else to the likest.
        unsure = 0.8 if matched[view] else min(evidence.screening.likeness[face], 0.6)
        credit = unsure if evidence.unverified[view] else 1
        cluster = pool.viewpoints.clusters.get(evidence.photos[evidence.stand_ins[face]].id)
        sector = None if spot.sector is None else (spot.band, spot.sector)
        for name, worth in ((sector, SECTOR_WEIGHT), (cluster, CLUSTER_WEIGHT)):
            if name is not None:
                if name not in rows:
                    rows[name] = np.zeros(evidence.graph.size, np.float32)
                rows[name][view] = worth * credit
    return np.array(list(rows.values()), np.float32).reshape(-1, evidence.graph.size)
