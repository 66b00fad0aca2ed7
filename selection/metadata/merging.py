"""What the file and its sidecars say, the browser measured and a person typed, as one record."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from functools import reduce
from typing import Any

from selection.metadata.clock import CLOCK_SLACK, at_place, settle_zone
from selection.metadata.view import true_heading, wrap_heading
from selection.metadata.zones import in_zone, zone_at
from selection.records import PhotoRecord, Source

_MEASURES = ("altitude_m", "height_m", "heading_deg", "pitch_deg", "fov_deg")
_IMAGE_FACTS = ("format", "width_px", "height_px")
# What a person may remove, and what is then no longer known either.
_GOES_WITH: dict[str, tuple[str, ...]] = {
    "lat": ("lon", "accuracy_m", "altitude_m"),
    "taken_at": ("other_taken_at",),
    **dict.fromkeys(_MEASURES, ()),
}
_ROUNDING = 0.06
_ROUNDING_DEG = 1e-5  # About a metre.


def merge(
    from_file: PhotoRecord,
    browser: Mapping[str, Any],
    typed: Mapping[str, Any],
    *,
    clock_shift: timedelta = timedelta(),
    beside: Mapping[str, Mapping[str, Any]] | None = None,
    zone: tzinfo | None = None,
) -> PhotoRecord:
    """Typed values beat the browser's, and those beat a sidecar's, and those the file's.

    The mappings use `PhotoRecord.to_json`'s names and forms; the browser's may give
    `magnetic_heading_deg`, and a typed `None` makes a value unknown. `beside` holds what a sidecar
    and a track give, keyed by `Source`; a track places only a photo that has no position.
    `clock_shift` is added to any time that was not typed. `zone` is for a clock with no place.
    """
    sidecar, track = ((beside or {}).get(each, {}) for each in (Source.SIDECAR, Source.TRACK))
    record = _overlay(from_file, _new_in(sidecar, from_file), Source.SIDECAR)
    if record.position is None:
        record = _overlay(record, track, Source.TRACK)
    record = _overlay(_overlay(record, browser, Source.BROWSER), typed, Source.TYPED)
    removed = [name for name in _GOES_WITH if name in typed and typed[name] is None]
    if "lat" in removed:  # Before a wrong fix can settle a zone or a declination.
        record = _without(record, "lat")
    record = _settle_time(record, zone)
    if sidecar.get("other_taken_at") and not (browser.get("taken_at") or typed.get("taken_at")):
        record = _with_second_reading(record, datetime.fromisoformat(sidecar["other_taken_at"]))
    if clock_shift and record.taken_at and typed.get("taken_at") is None:
        record = _retimed(record, Source.TYPED, record.taken_at + clock_shift)
    if record.sources.get("heading_deg") == Source.ASSUMED and record.heading_deg is not None:
        record = _from_magnetic(record, record.heading_deg, Source.FILE)
    has_true_heading = record.sources.get("heading_deg") in (Source.BROWSER, Source.TYPED)
    if browser.get("magnetic_heading_deg") is not None and not has_true_heading:
        record = _from_magnetic(record, browser["magnetic_heading_deg"], Source.BROWSER)
    return reduce(_without, removed, record)


def _new_in(sidecar: Mapping[str, Any], record: PhotoRecord) -> dict[str, Any]:
    """Editors copy the file's own values into a sidecar, rounded, and with no accuracy or zone."""
    repeated = {
        name
        for name in (*_MEASURES, "lat", "lon")
        if name in sidecar
        and (own := getattr(record, name)) is not None
        and abs(sidecar[name] - own) <= (_ROUNDING if name in _MEASURES else _ROUNDING_DEG)
    }
    if not repeated >= {"lat", "lon"}:
        repeated -= {"lat", "lon"}
    if "taken_at" in sidecar and _shows(record, datetime.fromisoformat(sidecar["taken_at"])):
        repeated.add("taken_at")
    return {name: value for name, value in sidecar.items() if name not in repeated}


def _shows(record: PhotoRecord, moment: datetime) -> bool:
    if moment.tzinfo:
        return record.taken_at == moment and record.sources.get("taken_at") != Source.ASSUMED
    readings = filter(None, (record.taken_at, record.other_taken_at))
    return any(each.replace(tzinfo=None) == moment for each in readings)


def _with_second_reading(record: PhotoRecord, moment: datetime) -> PhotoRecord:
    moment = at_place(moment, record.position)
    if record.taken_at is None:
        return _retimed(record, Source.SIDECAR, moment)
    if abs(moment - record.taken_at) <= CLOCK_SLACK:
        return record
    return replace(record, other_taken_at=moment)


def _retimed(record: PhotoRecord, source: Source, moment: datetime) -> PhotoRecord:
    return _with(replace(record, other_taken_at=None), source, taken_at=moment)


def _without(record: PhotoRecord, name: str) -> PhotoRecord:
    return _with(record, Source.TYPED, **dict.fromkeys((name, *_GOES_WITH[name])))


def _with(record: PhotoRecord, source: Source, **values: Any) -> PhotoRecord:
    sources = {name: kind for name, kind in record.sources.items() if name not in values}
    sources |= {name: source for name, value in values.items() if value is not None}
    return replace(record, **values, sources=sources)


def _overlay(record: PhotoRecord, given: Mapping[str, Any], source: Source) -> PhotoRecord:
    given = {name: value for name, value in given.items() if value is not None}
    values = {name: given[name] for name in _MEASURES if name in given}
    # Once the file has been read, it alone says what it is.
    values |= {key: given[key] for key in _IMAGE_FACTS if key in given and not getattr(record, key)}
    if "heading_deg" in values:
        values["heading_deg"] = wrap_heading(values["heading_deg"])
    if "lat" in given and "lon" in given:
        values |= {name: given.get(name) for name in ("lat", "lon", "accuracy_m")}
    if "taken_at" in given:
        record = _retimed(record, source, datetime.fromisoformat(given["taken_at"]))
    return _with(record, source, **values) if values else record


def _settle_time(record: PhotoRecord, zone: tzinfo | None) -> PhotoRecord:
    """A position that the file lacked tells the zone that was only assumed."""
    if record.taken_at is None:
        return record
    if record.taken_at.tzinfo is None:
        moment, is_assumed = settle_zone(record.taken_at, record.position, zone)
        source = Source.ASSUMED if is_assumed else record.sources.get("taken_at", Source.FILE)
        return _with(record, source, taken_at=moment)
    if record.position and record.sources.get("taken_at") == Source.ASSUMED:
        local = in_zone(record.taken_at, zone_at(*record.position))
        return _with(record, Source.FILE, taken_at=local)
    return record


def _from_magnetic(record: PhotoRecord, magnetic_deg: float, source: Source) -> PhotoRecord:
    if record.position is None:
        return _with(record, Source.ASSUMED, heading_deg=wrap_heading(magnetic_deg))
    heading_deg = true_heading(magnetic_deg, record.position, record.taken_at)
    return _with(record, source, heading_deg=heading_deg)
