"""What is known about one photo, and where each value came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

FORMATS = ("jpeg", "png", "heic", "webp", "avif", "tiff")
_MOMENTS = ("taken_at", "other_taken_at")


class Source(StrEnum):
    FILE = "file"
    SIDECAR = "sidecar"
    TRACK = "track"
    BROWSER = "browser"
    TYPED = "typed"
    MATCHED = "matched"
    ASSUMED = "assumed"


@dataclass(frozen=True, slots=True)
class PhotoRecord:
    """A photo's metadata. `None` means unknown; `sources` is keyed by field name."""

    file: str = ""
    format: str | None = None
    width_px: int | None = None
    height_px: int | None = None
    taken_at: datetime | None = None
    lat: float | None = None
    lon: float | None = None
    accuracy_m: float | None = None
    altitude_m: float | None = None
    height_m: float | None = None
    heading_deg: float | None = None
    pitch_deg: float | None = None
    fov_deg: float | None = None
    # A second reading, such as another clock's, that may be the right one instead of `taken_at`.
    other_taken_at: datetime | None = None
    is_aerial: bool = False  # A drone took it, so an unknown height is not hand height.
    is_thermal: bool = False
    sources: Mapping[str, Source] = field(default_factory=dict)
    error: str | None = None

    @property
    def position(self) -> tuple[float, float] | None:
        return None if self.lat is None or self.lon is None else (self.lat, self.lon)

    @property
    def looks_every_way(self) -> bool:
        return self.fov_deg is not None and self.fov_deg >= 360

    def to_json(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in RECORD_FIELDS}
        return values | {
            **{name: values[name].isoformat() for name in _MOMENTS if values[name]},
            "sources": {name: str(source) for name, source in self.sources.items()},
        }

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        parsed = {
            **{name: datetime.fromisoformat(values[name]) for name in _MOMENTS if values.get(name)},
            "sources": {name: Source(kind) for name, kind in values.get("sources", {}).items()},
        }
        return cls(**{**values, **parsed})


RECORD_FIELDS = tuple(each.name for each in fields(PhotoRecord))
