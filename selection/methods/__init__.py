"""The ways of choosing. Each is one function, `choose(pool: Pool) -> Choice`, named in `catalogue`.

The pipeline applies Stage I, exclusions, pins and the budget, sets unreadable photos aside and
works out sectors, so a method only ranks what it is given.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from selection.change import Change
from selection.photos import Photo
from selection.progress import Progress, no_progress
from selection.results import Outcome, Viewpoints
from selection.structure import Structure
from selection.task import TaskSpec

if TYPE_CHECKING:
    from selection.sectors import Placement
    from selection.visual import VisualIndex


@dataclass(frozen=True, slots=True)
class Pool:
    """What a method chooses from: one or more readable photos, in order of content hash.

    `index.features(photo)` is ready for each of them. Pinned photos are among them, and the
    pipeline puts those first whether or not the method picks them.
    """

    photos: Sequence[Photo]
    task: TaskSpec
    viewpoints: Viewpoints
    index: "VisualIndex"
    previous: Sequence[str] = ()
    progress: Progress = no_progress
    doubtful: Set[str] = frozenset()  # Ids for which Stage I could not tell the distance.
    references: Sequence[Photo] = ()  # They define the subject, and may or may not be in `photos`.


@dataclass(frozen=True, slots=True)
class LeftOut:
    outcome: Outcome
    reason: str
    replaced_by: str | None = None


@dataclass(frozen=True, slots=True)
class Choice:
    """`picks` holds ids, best first, and is cut at the budget by the pipeline.

    A photo that is neither picked nor in `left_out` is reported as over the budget.
    """

    picks: Sequence[str]
    left_out: Mapping[str, LeftOut] = field(default_factory=dict)
    reasons: Mapping[str, str] = field(default_factory=dict)  # Why a pick was picked.
    unverified: Set[str] = frozenset()  # Usable or not, a person should check these.
    groups: Mapping[str, str] = field(default_factory=dict)  # For each of a group, its first.
    placed_by: Mapping[str, str] = field(default_factory=dict)
    placements: Mapping[str, "Placement"] = field(default_factory=dict)  # If already worked out.
    budget_curve: Sequence[float] = ()
    applies_own_budget: bool = False  # Then the pipeline does not cut the picks.
    structure: Structure | None = None  # Of a set for a 3D model.
    changes: Mapping[str, Change] = field(default_factory=dict)  # By the later photo.


# A list of ids, best first, will do for a method that gives no reasons.
Method = Callable[[Pool], Choice | Sequence[str]]
