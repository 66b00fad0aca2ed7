"""A task's constraints and settings: the paper's six-tuple, with the resolution and the budget."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from selection.records import FORMATS
from selection.shapes import Shape, ShapeError, Station, read_shape, read_station

DEFAULT_METHOD = "triselect"
FORMAT_ALIASES = {"jpg": "jpeg", "heif": "heic", "tif": "tiff"}
HALF_THE_EQUATOR_M = 20_000_000
DEFAULT_STANDOFF_M = 30

# Inclusive bounds of each number, and whether it must be whole.
NUMBER_RANGES: dict[str, tuple[float, float, bool]] = {
    "lat": (-90, 90, False),
    "lon": (-180, 180, False),
    "radius_m": (1, HALF_THE_EQUATOR_M, False),
    "min_distance_m": (0, HALF_THE_EQUATOR_M, False),
    "standoff_m": (1, 100_000, False),
    "angle_interval_deg": (5, 360, False),
    "min_height_m": (-10_000, 100_000, False),
    "max_height_m": (-10_000, 100_000, False),
    "height_bands": (1, 6, True),
    "min_resolution": (1, 100_000, True),
    "budget": (1, 100_000, True),
}


class Purpose(StrEnum):
    SURVEY = "survey"
    MODEL_3D = "3d-model"
    TIME_SERIES = "time-series"


class Period(StrEnum):
    HOUR = "hour"
    DAY = "day"
    WEEK = "week"
    MONTH = "month"


class TaskError(ValueError):
    """A task that cannot be applied; `field` names the setting at fault."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem}")
        self.field = field
        self.problem = problem


@dataclass(frozen=True, slots=True)
class TaskSpec:
    """A constraint that is `None` or empty is not applied. Values may come in their JSON forms.

    With a `shape` or a `station`, `lat` and `lon` are only its label point, and may be left out.
    """

    formats: tuple[str, ...] = ()
    lat: float | None = None
    lon: float | None = None
    radius_m: float | None = None
    min_distance_m: float | None = None
    standoff_m: float | None = None
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    angle_interval_deg: float = 45
    min_height_m: float | None = None
    max_height_m: float | None = None
    height_bands: int = 1
    min_resolution: int | None = None
    budget: int | None = None
    method: str = DEFAULT_METHOD  # Checked by `methods.catalogue`, which knows what is installed.
    method_options: Mapping[str, float] = field(default_factory=dict)
    purpose: Purpose = Purpose.SURVEY
    period: Period = Period.WEEK
    shape: Shape | None = None
    station: Station | None = None
    # The numbers of the sides that are not needed: by the requester's word, and for a neighbour.
    sides_off: tuple[int, ...] = ()
    party_walls: tuple[int, ...] = ()
    neighbours: tuple[Shape, ...] = ()  # Footprints that may hide it. They are not a setting.

    def __post_init__(self) -> None:
        for name, limits in NUMBER_RANGES.items():
            if (value := getattr(self, name)) is not None:
                _check_number(name, value, *limits)
        parsed = {
            "formats": _formats(self.formats),
            "purpose": _choice("purpose", self.purpose, tuple(Purpose)),
            "period": _choice("period", self.period, tuple(Period)),
            "starts_at": _moment("starts_at", self.starts_at),
            "ends_at": _moment("ends_at", self.ends_at),
            "shape": _read("shape", self.shape, read_shape),
            "station": _read("station", self.station, read_station),
            "sides_off": _side_numbers("sides_off", self.sides_off),
            "party_walls": _side_numbers("party_walls", self.party_walls),
        }
        for name, value in parsed.items():
            object.__setattr__(self, name, value)
        if not isinstance(self.method, str):
            raise TaskError("method", f"must be a name, like {DEFAULT_METHOD!r}")
        if not isinstance(self.method_options, Mapping):
            raise TaskError("method_options", 'must be names with numbers, like {"tau": 0.5}')
        for value in self.method_options.values():
            _check_number("method_options", value, 0, 1e9, False)
        if self.lat is None and self.lon is None and (label := self._own_label()):
            object.__setattr__(self, "lat", label[0])
            object.__setattr__(self, "lon", label[1])
        self._check_combinations()

    def _own_label(self) -> tuple[float, float] | None:
        if self.station:
            return self.station.position
        return self.shape.label if self.shape else None

    def _check_combinations(self) -> None:
        if self.shape and self.station:
            raise TaskError("station", "a task has a shape or a station, not both")
        if self.station and self.height_bands > 1:
            raise TaskError("height_bands", "must be 1, as a station has one view")
        if self.station and self.purpose is Purpose.MODEL_3D:
            raise TaskError("purpose", "a 3D model needs many views, and a station has one")
        if (self.lat is None) != (self.lon is None):
            raise TaskError("lat" if self.lat is None else "lon", "a place needs both lat and lon")
        if self.lat is None and (self.radius_m or self.min_distance_m):
            raise TaskError("lat", "a distance limit needs the target's lat and lon")
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise TaskError("ends_at", "must be after the start")
        if self.radius_m and self.min_distance_m and self.min_distance_m >= self.radius_m:
            raise TaskError("min_distance_m", "must be less than the radius")
        low, high = self.min_height_m, self.max_height_m
        if low is not None and high is not None and low > high:
            raise TaskError("max_height_m", "must not be below the lowest height")
        if self.purpose != Purpose.SURVEY and self.method != DEFAULT_METHOD:
            raise TaskError("purpose", f"works only with the default method, {DEFAULT_METHOD}")
        if self.height_bands > 1 and (high is None or high <= (low or 0)):
            raise TaskError("height_bands", "needs a height range to split")

    @property
    def target(self) -> tuple[float, float] | None:
        return None if self.lat is None or self.lon is None else (self.lat, self.lon)

    @property
    def not_needed(self) -> frozenset[int]:
        return frozenset(self.sides_off + self.party_walls)

    def distance_m(self, point: tuple[float, float]) -> float:
        """From the shape, else from the station, else from the target."""
        from selection.geo import bearing_and_distance

        if self.shape:
            return self.shape.distance_m(point)
        origin = self.station.position if self.station else self.target
        assert origin is not None
        return bearing_and_distance(origin, point)[1]

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in TASK_FIELDS} | {
            "formats": list(self.formats),
            "starts_at": self.starts_at and self.starts_at.isoformat(),
            "ends_at": self.ends_at and self.ends_at.isoformat(),
            "method_options": dict(self.method_options),
            "shape": self.shape and self.shape.to_json(),
            "station": self.station and self.station.to_json(),
            "sides_off": list(self.sides_off),
            "party_walls": list(self.party_walls),
        }

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        """Other keys are passed over, so a task saved from the API is a valid task file."""
        given = {name: values[name] for name in TASK_FIELDS if values.get(name) not in (None, "")}
        return cls(**implied_by(given) | given)


TASK_FIELDS = tuple(each.name for each in fields(TaskSpec) if each.name != "neighbours")
# These belong to one place, so tasks cannot share them.
PLACE_FIELDS = ("lat", "lon", "shape", "station", "sides_off", "party_walls")


def implied_by(given: Mapping[str, Any]) -> dict[str, Any]:
    """A station with a period can only be meant as a time series."""
    is_series = given.get("station") and given.get("period")
    return {"purpose": Purpose.TIME_SERIES.value} if is_series else {}


def _read(name: str, value: object, reader: Callable[[object], object]) -> object:
    try:
        return None if value is None else reader(value)
    except ShapeError as error:
        raise TaskError(name, str(error)) from None


def _side_numbers(name: str, numbers: object) -> tuple[int, ...]:
    if not isinstance(numbers, list | tuple):
        raise TaskError(name, "must be a list of sides' numbers, like [0, 3]")
    for number in numbers:
        _check_number(name, number, 0, 1000, True)
    return tuple(sorted(set(numbers)))


def _formats(names: object) -> tuple[str, ...]:
    """Accepts the spellings people use: `.JPG` is `jpeg`."""
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    if not isinstance(names, list | tuple):
        raise TaskError("formats", 'must be a list, like ["jpeg", "heic"]')
    bare = (str(name).strip().lower().removeprefix(".") for name in names)
    known = (_choice("formats", FORMAT_ALIASES.get(name, name), FORMATS) for name in bare)
    return tuple(dict.fromkeys(known))


def _moment(name: str, value: object) -> datetime | None:
    if value is None:
        return None
    try:
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(str(value))
    except ValueError:
        raise TaskError(name, f"{value!r} is not a time like 2026-03-14T10:00:00+08:00") from None
    if moment.tzinfo is None:
        raise TaskError(name, "needs a UTC offset, like 2026-03-14T10:00:00+08:00")
    return moment


def _check_number(name: str, value: object, low: float, high: float, whole: bool) -> None:
    if isinstance(value, bool) or not isinstance(value, int if whole else int | float):
        raise TaskError(name, f"must be a {'whole ' if whole else ''}number, not {value!r}")
    if not low <= value <= high or math.isnan(value):
        raise TaskError(name, f"must be between {low:,.0f} and {high:,.0f}, not {value}")


def _choice(name: str, value: object, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise TaskError(name, f"{value!r} is not one of {', '.join(choices)}")
    return choices[choices.index(value)]
