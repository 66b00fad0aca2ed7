"""An estimate of whether a set of photos joins into a 3D model, and where it needs one more."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self

MIN_MODEL_PHOTOS = 3


class GapKind(StrEnum):
    SPLIT = "split"
    WEAK = "weak"
    OPEN = "open"


_WHY = {
    GapKind.SPLIT: "nothing joins them",
    GapKind.WEAK: "few matches join them",
    GapKind.OPEN: "the way round is not closed there",
}


@dataclass(frozen=True, slots=True)
class Gap:
    """One more photo belongs between two. Where both have a position, so has the new one."""

    kind: GapKind
    between: tuple[str, str]
    lat: float | None = None
    lon: float | None = None
    heading_deg: float | None = None

    @property
    def why(self) -> str:
        return _WHY[self.kind]

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        typed = {"kind": GapKind(values["kind"]), "between": tuple(values["between"])}
        return cls(**{**values, **typed})


@dataclass(frozen=True, slots=True)
class Structure:
    """Photos are named by their ids."""

    groups: Sequence[Sequence[str]] = ()  # Picks that seem to overlap, largest group first.
    gaps: Sequence[Gap] = ()
    pairs: Sequence[Sequence[str]] = ()  # The picks that are worth matching with each other.

    @property
    def picks(self) -> list[str]:
        return [pick for group in self.groups for pick in group]

    @property
    def verdict(self) -> str:
        """Matches alone promise no model: photos from one spot match well, and give no depth."""
        if not self.groups or len(self.groups[0]) < MIN_MODEL_PHOTOS:
            return "Too few photos overlap for a 3D model yet."
        if len(self.groups) > 1:
            sizes = ", ".join(str(len(group)) for group in self.groups)
            return f"The picks fall into {len(self.groups)} groups ({sizes}), which may not join."
        if any(gap.kind is not GapKind.OPEN for gap in self.gaps):
            return "The picks seem to overlap, but a group of other photos may not join them."
        return "The picks seem to overlap. Only building a model shows whether they join."

    def joined(self) -> Self:
        """As it is known to be once all the picks were built into one model."""
        between_groups = [gap for gap in self.gaps if gap.kind is not GapKind.OPEN]
        # With more gaps than it takes to join the groups, nobody knows which of them were crossed.
        crossed = between_groups if len(between_groups) < len(self.groups) else []
        gaps = [gap for gap in self.gaps if gap not in crossed]
        return replace(self, groups=[self.picks], gaps=gaps)

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        return cls(values["groups"], list(map(Gap.from_json, values["gaps"])), values["pairs"])
