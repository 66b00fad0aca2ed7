"""What is known of a pool before the model looks at any photo."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from selection.arrays import Flags, Floats, Indices, Rows
from selection.methods import Pool
from selection.methods.triselect.graph import MatchGraph, build_graph
from selection.methods.triselect.shots import Shots
from selection.methods.triselect.standpoints import Standpoints
from selection.periods import period_of
from selection.photos import Decision, Photo
from selection.sectors import Placement, place


@dataclass(frozen=True, slots=True)
class Facts:
    """Everything has a row for each of `photos`: the pool's and its references, in hash order."""

    photos: Sequence[Photo]
    summaries: Rows
    graph: MatchGraph
    shots: Shots
    standpoints: Standpoints
    stand_ins: Indices  # The photo whose position is used: itself, or else its best match.
    placements: Sequence[Placement]
    periods: Sequence[str | None]
    taken_s: Floats  # Since 1970; NaN when unknown.
    competes: Flags
    pinned: Flags
    confirmed: Flags
    is_reference: Flags

    @classmethod
    def of(cls, pool: Pool) -> Self:
        competing = {each.id for each in pool.photos}
        references = {each.id for each in pool.references}
        outside = [each for each in pool.references if each.id not in competing]
        photos = sorted([*pool.photos, *outside], key=lambda each: (each.sha256, each.id))
        records = [each.record for each in photos]
        in_pool = np.array([each.id in competing for each in photos])
        doubtful = np.array([each.id in pool.doubtful for each in photos])
        summaries = pool.index.summaries(photos)
        standpoints = Standpoints.of(records, in_pool & ~doubtful, pool.task)
        graph = build_graph(pool, photos, summaries, standpoints)
        stand_ins = _stand_ins(graph, standpoints.placed)
        own = [place(each, pool.task) for each in records]
        return cls(
            photos=photos,
            summaries=summaries,
            graph=graph,
            shots=Shots.of(records, summaries, graph),
            standpoints=standpoints,
            stand_ins=stand_ins,
            placements=[
                spot if at == source else replace(own[source], band=spot.band)
                for at, (spot, source) in enumerate(zip(own, stand_ins.tolist(), strict=True))
            ],
            periods=[period_of(each, pool.task) for each in records],
            taken_s=np.array([at.timestamp() if (at := e.taken_at) else np.nan for e in records]),
            competes=in_pool & ~(doubtful & ~standpoints.placed[stand_ins]),
            pinned=in_pool & [each.decision == Decision.PIN for each in photos],
            confirmed=in_pool & [each.decision == Decision.CONFIRM for each in photos],
            is_reference=np.array([each.id in references for each in photos]),
        )

    def aims(self) -> Floats:
        """1 where the compass puts the target in the frame, -1 where it cannot be, else 0."""
        cameras = self.standpoints
        if cameras.shape is None:
            return cameras.aim()
        ways = [-1 if spot.points_away else spot.sector is not None for spot in self.placements]
        return np.where(
            cameras.placed & ~cameras.aerial & ~np.isnan(cameras.headings_deg), ways, 0.0
        )

    @property
    def vouched(self) -> Flags:
        """The photos that the requester stands by, whatever the checks say."""
        return self.pinned | self.confirmed | self.is_reference


def _stand_ins(graph: MatchGraph, placed: Flags) -> Indices:
    by_view = np.full(graph.size, -1)
    by_view[graph.view_of[placed]] = np.flatnonzero(placed)
    edges = np.flatnonzero((by_view[graph.sources] < 0) & (by_view[graph.targets] >= 0))
    edges = edges[np.argsort(graph.strengths[edges], kind="stable")]
    by_view[graph.sources[edges]] = by_view[graph.targets[edges]]
    found = by_view[graph.view_of]
    return np.where(placed | (found < 0), np.arange(len(placed)), found)
