"""The default method on a footprint and at a station."""

from datetime import UTC, datetime

from selection.plane import Plane
from selection.results import Outcome
from selection.task import TaskSpec
from tests.support.engine_photos import (
    TARGET,
    building,
    photo,
    results,
    retake,
    ring,
    run,
    stranger,
    task_at,
)
from tests.support.shapes import box

HOUSE = box(-10, -10, 10, 10)
STATION = {"lat": TARGET[0], "lon": TARGET[1], "heading_deg": 0}


def states(selection):
    return [side.state for side in selection.coverage]


def test_one_corner_shot_covers_two_walls_and_a_party_wall_is_not_asked_for():
    selection = run(ring(range(110, 161, 10)), TaskSpec(shape=HOUSE, party_walls=[3], budget=1))
    pick = results(selection)[selection.picks[0]]
    assert sorted(pick.sectors) == [1, 2]
    assert "wall and the" in pick.reason
    assert states(selection) == ["missing", "covered", "covered", "not_needed"]


def test_a_series_picks_no_photo_for_a_side_that_is_switched_off():
    photos = ring(range(130, 191, 10), taken_at=datetime(2026, 3, 1, tzinfo=UTC))
    task = task_at(purpose="time-series", sides_off=[3])
    selection = run(photos, task)
    assert [results(selection)[pick].sector for pick in selection.picks] == [4]


def at_the_post(month, number, at=None, image=None, **record):
    if at:
        record["lat"], record["lon"] = Plane(TARGET).point(*at)
    image = image or retake(building(180), 10 * month + number)
    return photo(
        f"{month}-{number}", image, taken_at=datetime(2026, month, 9, tzinfo=UTC), **record
    )


def test_a_station_picks_one_photo_in_each_period_whatever_gps_and_the_compass_say():
    photos = [
        at_the_post(1, 1, (9, 2), heading_deg=10),
        at_the_post(1, 2, (-8, -7), heading_deg=350),
        at_the_post(1, 3, (1, 12)),
        at_the_post(2, 1),
        at_the_post(3, 1, (0, -9), heading_deg=170),
        at_the_post(4, 1, image=stranger(1)),
        at_the_post(5, 1, (900, 0)),
    ]
    task = TaskSpec.from_json({"station": STATION, "period": "month", "radius_m": 100})
    selection = run(photos, task)
    found = results(selection)
    sure = [found[pick] for pick in selection.picks if not found[pick].unverified]
    assert sorted(pick.period for pick in sure) == ["2026-01-01", "2026-02-01", "2026-03-01"]
    assert {(pick.sector, pick.faces_target) for pick in sure} == {(0, True)}
    assert found["4-1"].outcome is not Outcome.SELECTED
    assert found["5-1"].outcome is Outcome.REJECTED
    assert states(selection) == ["covered"]
