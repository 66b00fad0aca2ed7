"""The facts about one photo that every form of export shares."""

from dataclasses import dataclass
from enum import StrEnum

# OpenDroneMap skips these.
COPIED_FORMATS = ("heic", "avif", "webp")


class Original(StrEnum):
    ARRIVED = "arrived"
    NOT_ARRIVED = "not arrived"
    MISSING = "missing from the server"


@dataclass(kw_only=True)
class Columns:
    """What the lists show, in their order. `name` and `path` are set once all photos are known."""

    id: str
    name: str = ""
    path: str | None = None
    uploaded_name: str
    original: Original
    task_id: str | None
    task_reference: str | None
    task_title: str | None
    outcome: str
    reason: str | None
    rank: int | None
    lat: float | None
    lon: float | None
    position_source: str | None
    accuracy_m: float | None
    altitude_m: float | None
    height_m: float | None
    heading_deg: float | None
    pitch_deg: float | None
    taken_at: str | None
    time_source: str | None
    side: str | None
    sector: int | None
    band: int
    cluster: int | None
    period: str | None
    unverified: bool
    credit: str | None
    licence: str
    format: str | None
    width_px: int | None
    height_px: int | None
    size_bytes: int | None
    sha256: str | None
    other_sides: str | None
    notes: str | None


@dataclass(kw_only=True)
class Row(Columns):
    """With what only the ZIP, `geo.txt` and the report need."""

    folder: str
    stored_as: str
    altitude_source: str | None
    other_sectors: list[int]
    is_aerial: bool
    is_from_above: bool | None
    is_position_removed: bool

    @property
    def is_copied(self) -> bool:
        """Whether `images/` holds a JPEG copy. `geo.txt` cannot unsay a position in a file."""
        return self.format in COPIED_FORMATS or self.is_position_removed
