"""One method's finished run, and the figures that every output takes from it."""

from collections import Counter
from dataclasses import asdict, dataclass, fields
from typing import Any

from selection.results import Outcome, PhotoResult, Selection
from selection.sectors import (
    SectorCoverage,
    SectorState,
    sector_bearing_deg,
)
from selection.side_names import side_name
from selection.task import TaskSpec

STAGE_LABELS = {
    "prefilter": "Metadata filter",
    "viewpoints": "Viewpoint clusters",
    "visual": "Visual selection",
}
OUTCOME_LABELS = {outcome: outcome.replace("_", " ") for outcome in Outcome}
OUTCOME_LABELS[Outcome.NEEDS_REVIEW] = "to review"  # It follows any count.
_PHOTO_FIELDS = [each.name for each in fields(PhotoResult) if each.name != "id"]


@dataclass(frozen=True, slots=True)
class Run:
    """`seconds` covers reading the folder and all three stages."""

    task: TaskSpec
    selection: Selection
    seconds: float

    @property
    def picks(self) -> list[PhotoResult]:
        by_id = {photo.id: photo for photo in self.selection.photos}
        return [by_id[pick] for pick in self.selection.picks]

    @property
    def outcomes(self) -> dict[Outcome, int]:
        counts = Counter(photo.outcome for photo in self.selection.photos)
        return {outcome: counts[outcome] for outcome in Outcome if counts[outcome]}

    @property
    def cluster_count(self) -> int:
        return len({photo.cluster for photo in self.selection.photos} - {None})

    @property
    def sides_picked(self) -> set[tuple[int, int]]:
        """The (band, sector) of each pick that faces the target."""
        facing = (pick for pick in self.picks if pick.faces_target)
        shown = {(pick.band, sector) for pick in facing for sector in pick.sectors}
        return {(band, sector) for band, sector in shown if sector not in self.task.not_needed}

    @property
    def sides_needed(self) -> int:
        return sum(each.state is not SectorState.NOT_NEEDED for each in self.selection.coverage)

    def sides(self, state: SectorState) -> list[str]:
        return [self.side_name(each) for each in self.selection.coverage if each.state is state]

    def side_name(self, side: SectorCoverage | PhotoResult) -> str:
        return "" if side.sector is None else side_name(side.sector, side.band, self.task)

    def to_json(self) -> dict[str, Any]:
        selection = self.selection
        return {
            "status": "current",
            "selected": selection.selected,
            "photos": [
                {name: getattr(photo, name) for name in _PHOTO_FIELDS} for photo in selection.photos
            ],
            "stages": [stage.to_json() for stage in selection.stages],
            "coverage": [
                asdict(each) | {"bearing_deg": sector_bearing_deg(each.sector, self.task)}
                for each in selection.coverage
            ],
            "silhouette": {str(k): round(score, 4) for k, score in selection.silhouette.items()},
            "budget_curve": [round(float(share), 4) for share in selection.budget_curve],
            "structure": selection.structure and asdict(selection.structure),
            "task": self.task.to_json(),
            "seconds": round(self.seconds, 4),
        }
