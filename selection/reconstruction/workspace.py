"""The folder that COLMAP works in, and what the two processes tell each other through it."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from selection.geo import Point, destination


@dataclass(frozen=True, slots=True)
class Shot:
    """One picture in `images/`, with what is known of its camera."""

    id: str
    name: str
    width_px: int
    height_px: int
    fov_deg: float | None
    position: Point | None


@dataclass(frozen=True, slots=True)
class Camera:
    """Where a photo was solved to stand, in the model's own units."""

    id: str
    east: float
    north: float
    heading_deg: float


@dataclass(frozen=True, slots=True)
class Preview:
    """`models` holds the photos' ids for each model, largest first. The rest is of the largest.

    With an `origin`, its units are metres east, north and up from there. With none, too few photos
    have a position, and the model is upright but has neither scale nor north.
    """

    models: Sequence[Sequence[str]] = ()
    origin: Point | None = None
    cameras: Sequence[Camera] = ()
    point_count: int = 0
    points: Sequence[tuple[float, float, str]] = ()  # A sample: east, north and CSS colour.

    def summary(self, picks: int) -> str:
        registered = len(self.models[0])
        return f"{registered:,} of {picks:,} picks are in a model of {self.point_count:,} points."

    def position(self, east: float, north: float) -> Point:
        assert self.origin is not None
        return destination(
            self.origin, math.degrees(math.atan2(east, north)), math.hypot(east, north)
        )

    def unregistered(self, picks: Sequence[str]) -> list[str]:
        registered = {photo_id for model in self.models for photo_id in model}
        return [pick for pick in picks if pick not in registered]

    @classmethod
    def from_json(cls, text: str) -> Self:
        values = json.loads(text)
        return cls(**values | {"cameras": [Camera(**each) for each in values["cameras"]]})

    def to_json(self) -> str:
        return json.dumps(asdict(self))


@dataclass(frozen=True, slots=True)
class Workspace:
    """`project` is what people get. `scratch` holds what only the solving needs."""

    project: Path
    scratch: Path

    @property
    def images(self) -> Path:
        return self.project / "images"

    @property
    def pairs(self) -> Path:
        return self.project / "pairs.txt"

    @property
    def preview(self) -> Path:
        return self.scratch / "preview.json"

    def write_shots(self, shots: list[Shot]) -> None:
        (self.scratch / "shots.json").write_text(json.dumps([asdict(each) for each in shots]))

    def read_shots(self) -> list[Shot]:
        return [Shot(**each) for each in json.loads((self.scratch / "shots.json").read_text())]
