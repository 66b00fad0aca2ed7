"""Files that editors and Google Takeout keep beside a photo, with values that its tags lack."""

import json
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import IO, Any

from selection.metadata import clock, place, refusals, view
from selection.metadata.containers import Container
from selection.metadata.containers.base import MAX_TAG_BYTES
from selection.metadata.refusals import UnreadableSidecar
from selection.metadata.tags import PhotoTags

# In rising order of trust: XMP holds what somebody set in an editor.
SIDECAR_SUFFIXES = (".json", ".xmp")

_TAKEOUT_ENDING = "supplemental-metadata"
_TAKEOUT_NAME_LENGTH = 46  # Takeout cuts a sidecar's name here, before its number and ".json".
_NUMBERED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_EDITED = re.compile(r"-(edited|bearbeitet|modifié|editado|modificato|bewerkt|已修改|編集済み)$")
_LAST_TIMESTAMP = datetime(2200, 1, 1, tzinfo=UTC).timestamp()


def is_sidecar(name: str) -> bool:
    return name.lower().endswith(SIDECAR_SUFFIXES)


class SidecarNames:
    """Finds a photo's sidecars among paths that are written with slashes."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths: dict[tuple[str, str], list[str]] = defaultdict(list)
        for path in sorted(filter(is_sidecar, paths)):
            plain = _plain(path)
            self._paths[plain.suffix, str(plain.parent / _described_name(plain))].append(path)

    def of(self, photo_path: str) -> list[str]:
        """At most one of each kind, the most trusted last."""
        photo = _plain(photo_path)
        found: list[str] = []
        for suffix in SIDECAR_SUFFIXES:
            keys = ((suffix, str(photo.parent / name)) for name in _names_for(photo, suffix))
            found += next((self._paths[key][:1] for key in keys if key in self._paths), [])
        return found


def _plain(path: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", path).lower())


def _without_number(stem: str) -> tuple[str, str]:
    match = _NUMBERED.fullmatch(stem)
    assert match
    return match[1], match[2] or ""


def _described_name(sidecar: PurePosixPath) -> str:
    """`a.jpg(1)` for Takeout's `a.jpg.supplemental-met(1).json`."""
    if sidecar.suffix != ".json":
        return sidecar.stem
    name, number = _without_number(sidecar.stem)
    start, dot, ending = name.rpartition(".")
    return (start if dot and _TAKEOUT_ENDING.startswith(ending) else name) + number


def _names_for(photo: PurePosixPath, suffix: str) -> list[str]:
    """What `_described_name` may give for this photo's sidecar, best first."""
    if suffix != ".json":
        return [photo.name, photo.stem]
    # Takeout numbers a second a.jpg as a(1).jpg, and an edited copy shares its original's sidecar.
    stem, number = _without_number(photo.stem)
    original = _EDITED.sub("", stem) + photo.suffix
    cut = slice(_TAKEOUT_NAME_LENGTH)
    return [photo.name, photo.name[cut], original + number, original[cut] + number, photo.stem]


def read_sidecar(file: IO[bytes], name: str) -> dict[str, Any]:
    """Its values, as `merge` takes them. Raises `UnreadableSidecar`."""
    content = file.read(MAX_TAG_BYTES + 1)
    if len(content) > MAX_TAG_BYTES:
        raise UnreadableSidecar(refusals.SIDECAR_TOO_LARGE)
    values = _from_takeout(content) if name.lower().endswith(".json") else _from_xmp(content)
    return {field: value for field, value in values.items() if value is not None}


def _from_xmp(content: bytes) -> dict[str, Any]:
    if b"RDF>" not in content.replace(b"\0", b""):
        raise UnreadableSidecar(refusals.SIDECAR_DAMAGED)
    tags = PhotoTags(Container("xmp", xmp=content))
    position, moment = place.position(tags), clock.camera_clock(tags)
    heading_deg, pitch_deg, is_magnetic = view.direction(tags)
    if is_magnetic and heading_deg is not None:
        heading_deg = view.true_heading(heading_deg, position, moment) if position else None
    return {
        "taken_at": moment and moment.isoformat(),
        **place.values(tags),
        "heading_deg": heading_deg,
        "pitch_deg": pitch_deg,
    }


def _from_takeout(content: bytes) -> dict[str, Any]:
    """Another program's JSON gives no values."""
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        raise UnreadableSidecar(refusals.SIDECAR_DAMAGED) from None
    values: dict[str, Any] = {}
    # Google guesses the zone of a camera's clock, so its time does not replace the file's own.
    if 0 < (timestamp := _number(document, "photoTakenTime", "timestamp")) < _LAST_TIMESTAMP:
        values["other_taken_at"] = datetime.fromtimestamp(int(timestamp), UTC).isoformat()
    for group in ("geoData", "geoDataExif"):  # The first is where the owner may have moved it.
        lat, lon, altitude_m = (
            _number(document, group, name) for name in ("latitude", "longitude", "altitude")
        )
        if place.is_position(lat, lon):
            is_known = 0 < abs(altitude_m) < 1e5
            return values | {"lat": lat, "lon": lon, "altitude_m": altitude_m if is_known else None}
    return values


def _number(document: Any, group: str, name: str) -> float:
    try:
        return float(document[group][name])
    except (LookupError, OverflowError, TypeError, ValueError):
        return math.nan
