"""What the file and its sidecars say, the browser measured and a person typed, as one record."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from selection.metadata.clock import settle_zone
from selection.metadata.view import true_heading, wrap_heading
from selection.metadata.zones import in_zone, zone_at
from selection.records import PhotoRecord, Source

_MEASURES = ("altitude_m", "height_m", "heading_deg", "pitch_deg", "fov_deg")
_IMAGE_FACTS = ("format", "width_px", "height_px")


def merge(
    from_file: PhotoRecord,
    browser: Mapping[str, Any],
    typed: Mapping[str, Any],
    *,
    clock_shift: timedelta = timedelta(),
    beside: Mapping[str, Mapping[str, Any]] | None = None,
) -> PhotoRecord:
    """Typed values beat the browser's, and those beat a sidecar's, and those the file's.

    The mappings use `PhotoRecord.to_json`'s names and forms; the browser's may give
    `magnetic_heading_deg`. `clock_shift` is added to any time that was not typed. `beside` holds
    what a sidecar and a track give, keyed by `Source`.
    """
    record = from_file
    for source, given in ((Source.BROWSER, browser), (Source.TYPED, typed)):
        record = _overlay(record, {key: v for key, v in given.items() if v is not None}, source)
    record = _settle_time(record)
    if clock_shift and record.taken_at and typed.get("taken_at") is None:
        record = _with(record, Source.TYPED, taken_at=record.taken_at + clock_shift)
    if record.sources.get("heading_deg") == Source.ASSUMED and record.heading_deg is not None:
        record = _from_magnetic(record, record.heading_deg, Source.FILE)
    has_true_heading = record.sources.get("heading_deg") in (Source.BROWSER, Source.TYPED)
    if browser.get("magnetic_heading_deg") is not None and not has_true_heading:
        record = _from_magnetic(record, browser["magnetic_heading_deg"], Source.BROWSER)
    return record


def _with(record: PhotoRecord, source: Source, **values: Any) -> PhotoRecord:
    sources = {name: kind for name, kind in record.sources.items() if name not in values}
    sources |= {name: source for name, value in values.items() if value is not None}
    return replace(record, **values, sources=sources)


def _overlay(record: PhotoRecord, given: Mapping[str, Any], source: Source) -> PhotoRecord:
    values = {name: given[name] for name in _MEASURES if name in given}
    # Once the file has been read, it alone says what it is.
    values |= {key: given[key] for key in _IMAGE_FACTS if key in given and not getattr(record, key)}
    if "heading_deg" in values:
        values["heading_deg"] = wrap_heading(values["heading_deg"])
    if "lat" in given and "lon" in given:
        values |= {name: given.get(name) for name in ("lat", "lon", "accuracy_m")}
    if "taken_at" in given:
        values["taken_at"] = datetime.fromisoformat(given["taken_at"])
    return _with(record, source, **values) if values else record


def _settle_time(record: PhotoRecord) -> PhotoRecord:
    """A position that the file lacked tells the zone that was only assumed."""
    if record.taken_at is None:
        return record
    if record.taken_at.tzinfo is None:
        moment, is_assumed = settle_zone(record.taken_at, record.position, UTC)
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
