"""What an action on many photos really did."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID


@dataclass
class Report:
    changed: list[UUID] = field(default_factory=list)
    # Why photos were left alone, or what else became of them. Each text suits one photo or many.
    notes: defaultdict[str, list[UUID]] = field(default_factory=lambda: defaultdict(list))
    _undo: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def undo(self) -> list[dict[str, Any]]:
        """The requests that take it back. Photos that had the same values share one."""
        return list(self._undo.values())

    def note(self, photo_id: UUID, text: str) -> None:
        self.notes[text].append(photo_id)

    def undo_with(self, photo_id: UUID, earlier: Mapping[str, Any]) -> None:
        self._undo.setdefault(repr(earlier), {"ids": [], **earlier})["ids"].append(photo_id)
