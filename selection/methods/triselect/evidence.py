"""All that is known of a pool before anything is picked. A new budget reuses it whole."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from selection.arrays import Flags, Floats, Indices
from selection.methods import LeftOut, Pool
from selection.methods.triselect.changes import Changes, find_changes
from selection.methods.triselect.cover import Cover
from selection.methods.triselect.facts import Facts
from selection.methods.triselect.groups import link_looks
from selection.methods.triselect.look_space import LookSpace
from selection.methods.triselect.looks import Looks, examples
from selection.methods.triselect.objective import build_objective
from selection.methods.triselect.screening import Findings, screen
from selection.methods.triselect.subject import find_subject
from selection.results import Outcome
from selection.thresholds import THRESHOLDS


@dataclass(frozen=True)
class Evidence:
    """Arrays have a row for each of `facts.photos`, unless they say otherwise."""

    facts: Facts
    findings: Findings
    faults: dict[int, LeftOut]
    eligible: Flags
    verified: Flags
    clearness: Floats  # 1, or less when a photo is washed out or partly hidden.
    faces: Indices  # For each view, its best eligible photo, or -1.
    changes: Changes
    clusters: list[int | None]
    not_needed: frozenset[int]  # Sides.

    @cached_property
    def quality(self) -> Floats:
        """For choosing between photos of one frame."""
        return self.facts.shots.detail * self.clearness

    @cached_property
    def kept_edges(self) -> Flags:
        graph, usable = self.facts.graph, self.faces >= 0
        joins_usable = usable[graph.sources] & usable[graph.targets]
        return np.asarray(joins_usable & ~graph.lookalike & ~self.changes.across)

    @cached_property
    def merit(self) -> Floats:
        """For each view: near 1, and 0 when it has no eligible photo or is outshone."""
        graph, quality = self.facts.graph, self.quality[self.faces]
        detail = np.maximum(self.facts.shots.detail[self.faces], 1e-3) ** THRESHOLDS.detail_power
        merit = np.where(self.faces >= 0, detail * self.clearness[self.faces], 0)
        is_better = THRESHOLDS.outshone_share * quality[graph.sources] > quality[graph.targets]
        merit[graph.targets[self.kept_edges & graph.same_frame & is_better]] = 0
        return merit

    @cached_property
    def unverified(self) -> Flags:
        """For each view."""
        return ~self.verified[self.faces]

    @cached_property
    def in_reserve(self) -> Flags:
        """The views that leave some doubt, of a side where another photo leaves none."""
        placements = self.facts.placements
        sure = self.verified & (~self.findings.subject.borderline | self.facts.vouched)
        covered = {placements[at] for at in np.flatnonzero(self.eligible & sure).tolist()}
        return ~sure[self.faces] & [placements[face] in covered for face in self.faces.tolist()]

    @cached_property
    def cover(self) -> Cover:
        """Nothing picked yet. Needs an eligible photo."""
        usable = self.faces >= 0
        graph = self.facts.graph
        by_look = LookSpace.of(graph, self.findings.looks)
        return Cover(build_objective(graph, self.kept_edges, usable, self._facets(usable), by_look))

    def _facets(self, usable: Flags) -> Floats:
        """(facets, views): each sector of each height band, each cluster and each change."""
        graph, changes = self.facts.graph, self.changes
        rows: dict[object, Floats] = defaultdict(lambda: np.zeros(graph.size, np.float32))
        for view in np.flatnonzero(usable).tolist():
            face = self.faces[view]
            spot, cluster = self.facts.placements[face], self.clusters[face]
            for sector in spot.sectors:
                if sector not in self.not_needed:
                    rows["side", spot.band, sector][view] = THRESHOLDS.sector_weight
            if cluster is not None:
                rows["cluster", cluster][view] = THRESHOLDS.cluster_weight
            if view in changes.earlier:
                is_sure = changes.seen_twice[view]
                worth = THRESHOLDS.change_weight if is_sure else THRESHOLDS.sector_weight
                rows["change", changes.numbers[view]][view] = worth
        return np.array(list(rows.values()), np.float32).reshape(-1, graph.size)


def gather(pool: Pool, also_look_at: Collection[int] = ()) -> Evidence:
    """`also_look_at` holds positions in `facts.photos`."""
    inputs = (
        [(each.id, each.sha256, each.record, each.decision, each.sender) for each in pool.photos],
        [(each.id, each.sha256) for each in pool.references],
        replace(pool.task, budget=None),
        pool.viewpoints.clusters,
        pool.doubtful,
    )
    known: dict[frozenset[int], Evidence] = {}
    facts, known = pool.index.memos[pool.task.method].get(inputs, lambda: (Facts.of(pool), known))
    if (key := frozenset(also_look_at)) not in known:
        known[key] = _weigh(facts, _find(facts, pool, list(key)), pool)
    return known[key]


def _find(facts: Facts, pool: Pool, also_look_at: list[int]) -> Findings:
    """Looks at a few examples, and at more only if a photo's fate may turn on them."""
    graph, shots = facts.graph, facts.shots
    wanted = shots.unusually_bare & ~shots.tiny & ~shots.blank
    wanted[also_look_at] = True
    sound = ~shots.spoilt & (Looks.at(wanted, facts, pool).covered < THRESHOLDS.covered_share)
    sound |= facts.vouched
    best = graph.best_photos(shots.detail * shots.clarity, sound)
    for count in (THRESHOLDS.examples, THRESHOLDS.examples_in_doubt):
        wanted[best[examples(graph, best >= 0, count)]] = True
        looks = Looks.at(wanted, facts, pool)
        links = link_looks(facts, looks, sound, pool.index.neighbours)
        subject = find_subject(facts, sound, looks, links)
        in_doubt = sound & (subject.borderline | (subject.likeness > THRESHOLDS.maybe_alike))
        if subject.shows.any() and not in_doubt.any():
            break
    return Findings(facts, looks, subject)


def _weigh(facts: Facts, findings: Findings, pool: Pool) -> Evidence:
    faults, looks = screen(findings), findings.looks
    eligible = facts.competes.copy()
    eligible[list(faults)] = False
    # With no model, nothing can tell a bare sky from a finger over the lens.
    unexplained = facts.shots.unusually_bare.copy()
    unexplained[looks.photos] = False
    verified = (findings.subject.shows & ~unexplained) | facts.pinned | facts.confirmed
    clearness = facts.shots.clarity * looks.clearness
    bonus = np.where(facts.standpoints.placed, THRESHOLDS.own_position_bonus, 1)
    scores = facts.shots.detail * clearness * bonus + 10 * verified + 100 * facts.pinned
    faces = facts.graph.best_photos(scores, eligible)
    sound = facts.competes.copy()
    sound[[at for at, fault in faults.items() if fault.outcome is Outcome.LOW_QUALITY]] = False
    sound_faces = facts.graph.best_photos(scores, sound)
    changes = find_changes(facts, np.where(verified[faces], faces, -1), pool, sound_faces)
    # A ruin looks like something else, but its surroundings prove that it is the subject.
    ruins = sound & np.isin(facts.graph.view_of, list(changes.earlier))
    faults = {at: fault for at, fault in faults.items() if not ruins[at]}
    eligible, verified = eligible | ruins, verified | ruins
    faces = facts.graph.best_photos(scores, eligible)
    clusters = [pool.viewpoints.clusters.get(facts.photos[at].id) for at in facts.stand_ins]
    if pool.task.station:
        facts = _facing_the_view(facts, verified)
    return Evidence(
        facts,
        findings,
        faults,
        eligible,
        verified,
        clearness,
        faces,
        changes,
        clusters,
        pool.task.not_needed,
    )


def _facing_the_view(facts: Facts, verified: Flags) -> Facts:
    """A steel cradle turns a compass. A photo that shows what the others show faces their way."""
    spots = list(zip(facts.placements, verified.tolist(), strict=True))
    if facts.is_reference.any() or any(is_sure and not spot.points_away for spot, is_sure in spots):
        turned = [replace(spot, points_away=False) if is_sure else spot for spot, is_sure in spots]
        return replace(facts, placements=turned)
    return facts
