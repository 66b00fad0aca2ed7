from datetime import timedelta
from io import BytesIO

import pytest

from harness.photo_files import photo_bytes
from selection.metadata import merge, read_record

PIN = {"lat": 48.2, "lon": 16.37}


def from_file(**tags):
    return read_record(BytesIO(photo_bytes(size=(16, 16), **tags)), "a.jpg")


def test_nothing_to_merge_changes_nothing():
    record = from_file(**PIN, taken_at="2026-07-01T12:00", heading_deg=0)
    assert merge(record, {}, {"height_m": None}) == record


def test_typed_beats_browser_beats_file():
    record = merge(
        from_file(heading_deg=1, height_m=1, pitch_deg=-1),
        {"heading_deg": 2, "height_m": 2},
        {"heading_deg": 0},
    )
    assert (record.heading_deg, record.height_m, record.pitch_deg) == (0, 2, -1)
    assert record.sources == {"heading_deg": "typed", "height_m": "browser", "pitch_deg": "file"}


def test_a_position_travels_with_its_own_accuracy():
    record = merge(from_file(lat=1, lon=1, accuracy_m=900), {}, PIN)
    assert (record.accuracy_m, record.sources) == (None, {"lat": "typed", "lon": "typed"})


def test_a_magnetic_heading_is_turned_once_there_is_a_position():
    record, compass = from_file(taken_at="2026-05-01T10:00Z"), {"magnetic_heading_deg": 358}
    assert merge(record, compass, {}).sources["heading_deg"] == "assumed"
    assert merge(record, compass, PIN).heading_deg == pytest.approx(3.3, abs=0.5)
    assert merge(record, compass, {"heading_deg": 90}).heading_deg == 90


def test_a_pin_settles_an_assumed_zone():
    record = merge(from_file(taken_at="2026-07-01T12:00"), {}, PIN)
    assert record.taken_at.isoformat() == "2026-07-01T12:00:00+02:00"


def test_a_clock_shift_leaves_a_typed_time():
    record, shift = from_file(taken_at="2026-07-01T12:00Z"), timedelta(hours=-3)
    assert merge(record, {}, {}, clock_shift=shift).taken_at.hour == 9
    assert (
        merge(record, {}, {"taken_at": "2026-07-01T15:00Z"}, clock_shift=shift).taken_at.hour == 15
    )
