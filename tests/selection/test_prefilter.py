from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from selection.geo import destination
from selection.prefilter import Status, judge, waivers_for
from selection.records import PhotoRecord
from selection.sectors import Placement, SectorState, coverage, place
from selection.task import TaskError, TaskSpec

TARGET = (34.246, 108.904)
PLACE = {"lat": TARGET[0], "lon": TARGET[1]}
WINDOW = {"starts_at": "2026-03-14T10:00:00+08:00", "ends_at": "2026-03-14T18:00:00+08:00"}


def at(bearing_deg, distance_m, target=TARGET, **values):
    lat, lon = destination(target, bearing_deg, distance_m)
    return PhotoRecord(lat=lat, lon=lon, **values)


@pytest.mark.parametrize(
    ("task", "record", "status", "reason"),
    [
        ({}, PhotoRecord(), "passed", ""),
        (
            {"formats": [".JPG"]},
            PhotoRecord(format="png"),
            "failed",
            "This is a PNG file; the task takes JPEG",
        ),
        (
            PLACE | {"radius_m": 500},
            at(0, 640),
            "failed",
            "Taken 640 m from the target; the limit is 500 m",
        ),
        (PLACE | {"radius_m": 500}, at(0, 520, accuracy_m=30), "passed", ""),
        (
            PLACE | {"radius_m": 500},
            at(0, 900, accuracy_m=2000),
            "unknown",
            "Placed 900 m from the target, but only to within 2,000 m",
        ),
        (
            PLACE | {"radius_m": 500},
            PhotoRecord(),
            "unknown",
            "The photo does not say where it was taken",
        ),
        (
            PLACE | {"min_distance_m": 20},
            at(0, 8),
            "failed",
            "Taken 8 m from the target; keep at least 20 m away",
        ),
        (WINDOW, PhotoRecord(taken_at=datetime.fromisoformat("2026-03-14T10:00Z")), "passed", ""),
        (
            WINDOW,
            PhotoRecord(taken_at=datetime.fromisoformat("2026-03-14T10:01Z")),
            "failed",
            "Taken 2026-03-14 18:01 UTC+8; the task ends 2026-03-14 18:00 UTC+8",
        ),
        (
            {"max_height_m": 20},
            PhotoRecord(altitude_m=412),
            "passed",
            "Assumed to be taken at hand height",
        ),
        (
            {"min_height_m": 30},
            PhotoRecord(),
            "unknown",
            "The photo does not say how high the camera was",
        ),
        (
            {"max_height_m": 20},
            PhotoRecord(height_m=60.1),
            "failed",
            "Taken 60.1 m above the ground; the limit is 20 m",
        ),
        (
            {"min_resolution": 360},
            PhotoRecord(width_px=4000, height_px=359),
            "failed",
            "359 pixels on the short side; the task needs 360",
        ),
    ],
)
def test_each_check_gives_its_measured_value(task, record, status, reason):
    verdict = judge(record, TaskSpec.from_json(task))
    assert (verdict.status, verdict.reason) == (status, reason)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.floats(-85, 85), st.floats(-180, 180), st.integers(0, 7), st.floats(-22, 22))
def test_radius_and_sector_are_right_anywhere_on_earth(lat, lon, sector, off_centre_deg):
    task, bearing = TaskSpec(lat=lat, lon=lon, radius_m=500), 45 * sector + off_centre_deg
    assert judge(at(bearing, 499, (lat, lon)), task).status is Status.PASSED
    assert judge(at(bearing, 501, (lat, lon)), task).status is Status.FAILED
    assert place(at(bearing, 40, (lat, lon)), task).sector == sector


@pytest.mark.parametrize(
    ("record", "placement"),
    [
        (at(90, 40, heading_deg=270), Placement(2)),
        (at(90, 40, heading_deg=90), Placement(2, points_away=True)),
        (at(90, 40, heading_deg=90, fov_deg=360), Placement(2)),
        (at(90, 40, pitch_deg=-90), Placement(None)),
        (at(90, 12, accuracy_m=20), Placement(None)),
        (at(90, 40, height_m=45), Placement(2, band=1)),
    ],
)
def test_which_side_a_photo_shows(record, placement):
    assert place(record, TaskSpec(**PLACE, max_height_m=60, height_bands=2)) == placement


def test_only_a_verified_photo_that_faces_the_target_covers_its_sector():
    usable = [(Placement(0), True), (Placement(1), False), (Placement(2, points_away=True), True)]
    states = [each.state for each in coverage(usable, TaskSpec(**PLACE, angle_interval_deg=120))]
    assert states == [SectorState.COVERED, SectorState.WEAK, SectorState.MISSING]


@pytest.mark.parametrize(
    "values",
    [{"lat": 91, "lon": 0}, {"lat": 1}, {"radius_m": 5}, {"budget": 2.5}, {"purpose": "art"}],
)
def test_an_impossible_task_is_refused(values):
    with pytest.raises(TaskError):
        TaskSpec.from_json(values)


@pytest.mark.parametrize(
    ("lowest_m", "values", "placement"),
    [
        (10, {}, Placement()),
        (10, {"height_m": 5}, Placement()),
        (10, {"height_m": 500}, Placement()),
        (10, {"height_m": 70}, Placement(2, band=1)),
        (None, {}, Placement(2)),
        (None, {"height_m": -3}, Placement(2)),
        (None, {"is_aerial": True}, Placement()),
    ],
)
def test_a_photo_counts_only_for_a_band_that_it_lies_in(lowest_m, values, placement):
    task = TaskSpec(**PLACE, min_height_m=lowest_m, max_height_m=70, height_bands=2)
    assert place(at(90, 40, **values), task) == placement


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.floats(-1e4, 1e5), st.floats(-1e4, 1e5))
def test_a_waiver_covers_what_was_shown_and_nothing_much_worse(shown_m, later_m):
    task = TaskSpec(min_height_m=10, max_height_m=40)
    shown, later = (judge(PhotoRecord(height_m=each), task) for each in (shown_m, later_m))
    waivers = waivers_for(shown.failed)
    assert shown.without(waivers).status is Status.PASSED
    assert judge(PhotoRecord(), task).without(waivers).status is Status.UNKNOWN
    if later.failed and not later.without(waivers).failed:
        assert 0 < later.failed[0].miss / shown.failed[0].miss <= 1.1


def test_a_near_miss_does_not_read_as_the_limit_itself():
    verdict = judge(at(0, 500.3), TaskSpec(**PLACE, radius_m=500))
    assert verdict.reason == "Taken 500.30 m from the target; the limit is 500 m"


def test_a_miss_within_the_minute_shows_its_seconds():
    def reason(time):
        taken_at = datetime.fromisoformat(f"2026-03-14T{time}+08:00")
        return judge(PhotoRecord(taken_at=taken_at), TaskSpec(**WINDOW)).reason

    assert reason("18:00:00.4") == ""
    assert reason("18:00:31") == (
        "Taken 2026-03-14 18:00:31 UTC+8; the task ends 2026-03-14 18:00:00 UTC+8"
    )
