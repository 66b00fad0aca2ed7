"""What a run says: the picks, and why every other photo was left out."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from selection.change import Change
from selection.structure import Structure

if TYPE_CHECKING:  # It loads NumPy, which naming an outcome does not need.
    from selection.sectors import SectorCoverage


class Outcome(StrEnum):
    SELECTED = "selected"
    REDUNDANT = "redundant"
    OVER_BUDGET = "over_budget"
    OFF_TOPIC = "off_topic"
    LOW_QUALITY = "low_quality"
    REJECTED = "rejected"
    NEEDS_REVIEW = "needs_review"
    UNREADABLE = "unreadable"
    PENDING = "pending"


USABLE_OUTCOMES = (Outcome.SELECTED, Outcome.REDUNDANT, Outcome.OVER_BUDGET)


@dataclass(frozen=True, slots=True)
class PhotoResult:
    id: str
    file: str
    outcome: Outcome
    reason: str
    cluster: int | None = None
    sector: int | None = None
    band: int = 0
    faces_target: bool = True
    unverified: bool = False
    replaced_by: str | None = None  # The id of the pick that shows the same view.
    placed_by: str | None = None  # The id of the match that stands in for a missing position.
    period: str | None = None  # In a time series, the period's start as an ISO date or time.
    group: str | None = None  # In doubt together with other photos: the id of the first of them.
    other_sectors: tuple[int, ...] = ()  # The other walls of a corner shot.

    @property
    def sectors(self) -> tuple[int, ...]:
        return () if self.sector is None else (self.sector, *self.other_sectors)


@dataclass(frozen=True, slots=True)
class StageReport:
    name: str
    photos_in: int
    photos_out: int
    seconds: float

    def to_json(self) -> dict[str, Any]:
        counts = {"in": self.photos_in, "out": self.photos_out}
        return {"name": self.name, **counts, "seconds": round(self.seconds, 4)}


@dataclass(frozen=True, slots=True)
class Viewpoints:
    """Stage II's result: a cluster for each placed photo's id, and the score of each k tried."""

    clusters: dict[str, int] = field(default_factory=dict)
    silhouette: dict[int, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Selection:
    """`picks` holds ids, best first. `budget_curve[n]` is the share seen by n + 1 photos."""

    picks: list[str]
    photos: list[PhotoResult]
    stages: list[StageReport]
    coverage: list["SectorCoverage"] = field(default_factory=list)
    silhouette: dict[int, float] = field(default_factory=dict)
    budget_curve: list[float] = field(default_factory=list)
    changes: dict[str, Change] = field(default_factory=dict)  # By the later photo's id.
    structure: Structure | None = None  # Of a set for a 3D model.

    @property
    def selected(self) -> list[str]:
        """The picks' file names, best first."""
        files = {photo.id: photo.file for photo in self.photos}
        return [files[pick] for pick in self.picks]
