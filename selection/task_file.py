"""A task file as people type it. A constraint is never dropped in silence."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, tzinfo
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from selection.metadata.zones import in_zone, zone_at
from selection.methods.catalogue import OPTION_OWNERS, option_values
from selection.sides import check_place
from selection.task import NUMBER_RANGES, PLACE_FIELDS, TASK_FIELDS, TaskError, TaskSpec

MAX_BYTES = 1_000_000
# What a task holds on the server, and remarks: none of them bears on a selection.
_PASSED_OVER = frozenset(
    {"id", "title", "name", "description", "comment", "note", "notes", "reference", "campaign"}
    | {"priority", "licence", "originals", "grace_hours", "is_public", "publish_photos"}
    | {"attributes", "questions"}
)
_MEANT = {
    "latitude": "lat",
    "longitude": "lon",
    "lng": "lon",
    "long": "lon",
    "start": "starts_at",
    "end": "ends_at",
    "type": "formats",
    "max_distance_m": "radius_m",
    "geometry": "shape",
    "footprint": "shape",
}
_MOMENTS = ("starts_at", "ends_at")
_PLAIN_NUMBER = re.compile(r"[-+]?\d{1,15}(\.\d*)?")
_JSON_HINTS = (
    (r"(//|/\*|#)", "JSON has no comments"),
    (r"```", "remove the ``` lines"),
    (r"['‘’“”]", 'use straight double quotes: "'),
    (r",?\s*[}\]]", "remove the last comma"),
    (r"(True|False|None)\b", "write true, false or null"),
    (r"\d+\s*[,}\r\n]", "write decimals with a point, and no thousands separator"),
)


class TaskFileError(ValueError):
    """A file that holds no task."""


def read_task_file(path: Path, *, zone: tzinfo | None = None) -> TaskSpec:
    """Raises `TaskFileError` or `TaskError`. `zone` serves times with no offset and no place."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise TaskFileError("is over 1 MB, too large for a task")
    values = _parse(data)
    # A task saved from the API also holds counts and links, and nobody typed its keys.
    if "join_url" not in values:
        _refuse_unknown_keys(values)
    values = {name: _as_meant(name, value) for name, value in values.items()}
    place = TaskSpec.from_json({name: values.get(name) for name in PLACE_FIELDS}).target
    for name in _MOMENTS:
        values[name] = _local_moment(name, values.get(name), place, zone)
    task = TaskSpec.from_json(values)
    option_values(task)
    check_place(task)
    return task


def _parse(data: bytes) -> dict[str, Any]:
    try:
        values = json.loads(data, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise TaskFileError("is empty; a task with no constraints is {}") from None
        rest = error.doc[error.pos :]
        hints = "".join(f"; {hint}" for start, hint in _JSON_HINTS if re.match(start, rest))
        where = f"line {error.lineno}, column {error.colno}"
        raise TaskFileError(f"is not JSON at {where}: {error.msg}{hints}") from None
    except UnicodeDecodeError:
        raise TaskFileError("is not UTF-8 text; save it as UTF-8") from None
    except TaskError:
        raise
    except (RecursionError, ValueError):
        raise TaskFileError("is nested too deeply, or holds too long a number") from None
    if not isinstance(values, dict):
        raise TaskFileError('must hold one JSON object, like {"budget": 8}')
    return values


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        name = re.sub(r"[\s-]+", "_", key.strip().lower())
        differs = values.setdefault(name, value) is not value and values[name] != value
        # A list's columns "ID" and "id" may both be among the attributes.
        if differs and name in (*TASK_FIELDS, *OPTION_OWNERS, "heading_deg"):
            raise TaskError(key, "is given twice, with different values")
    return values


def _refuse_unknown_keys(values: Mapping[str, Any]) -> None:
    for name in values:
        if name in TASK_FIELDS or name in _PASSED_OVER or name.startswith(("_", "$", "//")):
            continue
        if name in OPTION_OWNERS:
            raise TaskError(name, f'belongs in "method_options", like {{"{name}": 0.5}}')
        if name == "timezone":
            raise TaskError(name, "is not a field; give each time an offset, or use --timezone")
        close = [_MEANT[name]] if name in _MEANT else get_close_matches(name, TASK_FIELDS, 1)
        hint = f'did you mean "{close[0]}"?' if close else f"those are {', '.join(TASK_FIELDS)}"
        raise TaskError(name, f"is not a field of a task; {hint}")


def _as_meant(name: str, value: Any) -> Any:
    """Stray spaces, capitals, numbers in quotes and 8.0 for 8 each have one possible meaning."""
    if name in ("method_options", "station") and isinstance(value, dict):
        return {option: _unquoted(number) for option, number in value.items()}
    if name in NUMBER_RANGES:
        value = _unquoted(value)
        whole = NUMBER_RANGES[name][2] and isinstance(value, float) and value.is_integer()
        return int(value) if whole else value
    if isinstance(value, str):
        return value.strip() if name in _MOMENTS else value.strip().lower()
    return value


def _unquoted(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = value.strip().replace("−", "-")
    return float(text) if _PLAIN_NUMBER.fullmatch(text) else text


def _local_moment(
    name: str, value: Any, place: tuple[float, float] | None, zone: tzinfo | None
) -> Any:
    """A time with no offset is in the place's own zone, as it is on the web form."""
    day, moment = None, None
    with suppress(TypeError, ValueError):
        moment = datetime.fromisoformat(value)
        day = date.fromisoformat(value)
    if day and name == "ends_at":
        raise TaskError(name, f"needs a time of day; to include all of it, write {day}T23:59:59")
    if moment is None or moment.tzinfo or not (local := zone_at(*place) if place else zone):
        return value
    return in_zone(moment, local)
