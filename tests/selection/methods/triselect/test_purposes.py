"""The 3D model and time series purposes."""

from datetime import UTC, datetime, timedelta

import pytest

from selection.periods import period_of
from selection.records import PhotoRecord
from selection.results import Outcome
from selection.task import Period, Purpose, TaskSpec
from tests.support.engine_photos import (
    SHARED_INDEX,
    building,
    photo,
    results,
    retake,
    ring,
    run,
    stranger,
    task_at,
    unseen_side,
    without_position,
)

MONDAY = datetime(2026, 3, 9, 4, tzinfo=UTC)


@pytest.mark.parametrize("budget", [None, 6])
def test_each_pick_for_a_model_overlaps_an_earlier_one(budget):
    photos = [*ring(range(0, 360, 6)), photo("stray", stranger(1), 0, distance_m=200)]
    selection = run(photos, task_at(purpose=Purpose.MODEL_3D, budget=budget))
    overlaps = {
        frozenset((a, b)) for a, b, strength, _ in SHARED_INDEX.edges(photos) if strength > 0.1
    }
    picks = selection.picks
    for at, pick in enumerate(picks[1:], 1):
        assert any({pick, earlier} in overlaps for earlier in picks[:at])
    assert "stray" not in picks
    if budget:
        assert len(picks) == budget
    else:
        assert {results(selection)[pick].sector for pick in picks} == set(range(8))
        assert len(picks) < 45


def weekly(weeks, bearings=(135, 180)):
    return [
        photo(
            f"{week}-{side}-{n}",
            retake(building(side), week * 9 + n),
            side,
            taken_at=MONDAY + timedelta(weeks=week, days=n),
        )
        for week in range(weeks)
        for side in bearings
        for n in range(2)
    ]


def test_a_series_has_a_photo_for_each_sector_and_period_and_never_merges_periods():
    found = results(run(weekly(3), task_at(purpose=Purpose.TIME_SERIES)))
    picks = [each for each in found.values() if each.outcome is Outcome.SELECTED]
    weeks = ("2026-03-09", "2026-03-16", "2026-03-23")
    assert sorted((each.period, each.sector) for each in picks) == [
        (week, sector) for week in weeks for sector in (3, 4)
    ]
    assert not any(each.unverified for each in picks)
    for each in found.values():
        kept = found[each.replaced_by or each.id]
        assert (kept.outcome, kept.period, kept.sector) == (
            Outcome.SELECTED,
            each.period,
            each.sector,
        )


def test_a_series_with_no_positions_keeps_each_side():
    photos = [without_position(each) for each in weekly(2, (70, 115, 160))]
    picks = run(photos, TaskSpec(purpose=Purpose.TIME_SERIES)).picks
    assert sorted(pick[:-2] for pick in picks) == [f"{w}-{s}" for w in "01" for s in (115, 160, 70)]


def test_periods_take_turns_at_a_small_budget():
    selection = run(weekly(3), task_at(purpose=Purpose.TIME_SERIES, budget=3))
    assert [pick[0] for pick in selection.picks] == ["2", "1", "0"]


def test_a_period_that_matches_no_other_is_picked_but_no_stranger_or_undated_photo():
    odd = [
        photo("rebuilt", unseen_side(), 180, taken_at=MONDAY + timedelta(weeks=3)),
        photo("cat", stranger(1), 180, taken_at=MONDAY + timedelta(weeks=4)),
    ]
    selection = run([*odd, *ring([180]), *weekly(3)], task_at(purpose=Purpose.TIME_SERIES))
    found = results(selection)
    assert "rebuilt" in selection.picks
    assert found["cat"].outcome is Outcome.OFF_TOPIC
    assert found["view-180"].outcome is Outcome.NEEDS_REVIEW


@pytest.mark.parametrize(
    ("place", "moment", "period", "expected"),
    [
        ((34.2, 108.9), "2026-03-08T17:00Z", Period.WEEK, "2026-03-09"),
        ((34.2, 108.9), "2026-02-28T17:00Z", Period.MONTH, "2026-03-01"),
        ((40.7, -74.0), "2026-03-09T03:30Z", Period.DAY, "2026-03-08"),
        ((40.7, -74.0), "2026-11-01T05:30Z", Period.HOUR, "2026-11-01T01:00-04:00"),
        ((40.7, -74.0), "2026-11-01T06:30Z", Period.HOUR, "2026-11-01T01:00-05:00"),
        ((27.7, 85.3), "2026-03-09T00:20Z", Period.HOUR, "2026-03-09T06:00+05:45"),
    ],
)
def test_periods_follow_the_local_calendar(place, moment, period, expected):
    task = task_at(place, purpose=Purpose.TIME_SERIES, period=period)
    assert period_of(PhotoRecord(taken_at=datetime.fromisoformat(moment)), task) == expected
