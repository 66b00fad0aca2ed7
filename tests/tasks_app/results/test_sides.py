"""The map, the phone, the board, the report, mail and exports give one account of the sides."""

import csv
import io
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from selection.task import TaskSpec
from tasks_app.models import Notice
from tasks_app.services import tasks
from tasks_app.services.results import sides
from tests.support.web import api_url, client_of, make_task, volunteer_in
from tests.tasks_app.results.runs import finish_run

SATURDAY = datetime(2026, 3, 14, 4, tzinfo=UTC)
HALF_WEAK = "4 sides still missing; 4 sides need a better photo"


def csv_row(api, scope, **headers):
    text = api.get(api_url(scope, "export/tasks-csv/"), headers=headers).getvalue()
    [row] = csv.DictReader(io.StringIO(text.decode("utf-8-sig")))
    return row


def test_everyone_counts_weak_and_missing_sides_alike(api, owner, campaign):
    task = make_task(owner, campaign=campaign)
    finish_run(task, ["weak"] * 4 + ["missing"] * 4, {"sector": 0, "lat": 1, "lon": 1})
    missing, weak = "south, south-west, west, north-west", "north, north-east, east, south-east"
    gaps = f"Missing: {missing}. Need a better photo: {weak}"

    drawn = api.get(api_url(task, "coverage/")).json()
    assert (drawn["headline"], drawn["gaps"]) == (HALF_WEAK, gaps)
    guidance = volunteer_in(task).post(api_url(task, "guidance/")).json()
    assert guidance["coverage"]["summary"] == HALF_WEAK
    board = api.get(api_url(campaign, "progress/")).json()
    assert board["tasks"][0]["summary"] == board["totals"]["sides_summary"] == HALF_WEAK
    assert (board["totals"]["sides_missing"], board["totals"]["sides_weak"]) == (4, 4)
    row = csv_row(api, campaign, accept_language="zh-hans")
    assert (row["summary"], row["sides_missing"], row["sides_weak"]) == (HALF_WEAK, missing, weak)
    reports = [api.get(f"{each.get_absolute_url()}report/").text for each in (task, campaign)]
    api.patch(api_url(task), {"closed": True}, format="json", headers={"Accept-Language": "zh"})
    for text in (*reports, Notice.objects.get().body):
        assert HALF_WEAK in text and gaps in text and "Every side" not in text


def test_a_side_is_named_with_its_band_and_bearing(api, owner):
    task = make_task(owner, angle_interval_deg=30, max_height_m=40, height_bands=2)
    finish_run(task, ["covered"] * 13 + ["missing"] + ["covered"] * 10)
    label = "north-east (30°), 20–40 m up"
    assert api.get(api_url(task, "coverage/")).json()["gaps"].lower() == label
    assert csv_row(api, task)["sides_needed"] == label
    assert label[1:] in api.get(f"/tasks/{task.pk}/report/").text


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.floats(5, 360), st.integers(1, 5), st.floats(1, 500))
def test_no_two_sides_have_one_label(angle_deg, bands, highest_m):
    spec = TaskSpec(angle_interval_deg=angle_deg, height_bands=bands, max_height_m=highest_m)
    labels = [side.full_name for side in sides.sides_of(spec)]
    assert len(set(labels)) == len(labels)


@pytest.mark.parametrize(
    ("unverified", "stage", "summary"),
    [
        (False, "covered", "1 of 1 task covered, 1 from above only"),
        (True, "started", "0 of 1 task covered"),
    ],
)
def test_verified_overhead_photos_cover_a_task(api, owner, campaign, unverified, stage, summary):
    task = make_task(owner, campaign=campaign)
    finish_run(task, ["missing"] * 8, {"pitch_deg": -90, "unverified": unverified})
    board = api.get(api_url(campaign, "progress/")).json()
    assert board["tasks"][0]["progress"] == csv_row(api, campaign)["progress"] == stage
    assert board["totals"]["summary"] == summary
    tasks.set_closed(campaign, True)
    assert summary in Notice.objects.get().body


def test_a_closed_campaigns_tasks_read_as_closed(api, owner, campaign):
    task = make_task(owner, campaign=campaign, is_public=True)
    for closed, word in ((True, "yes"), (False, "no")):
        tasks.set_closed(campaign, closed)
        assert api.get(api_url(campaign, "progress/")).json()["tasks"][0]["closed"] is closed
        assert csv_row(api, campaign)["closed"] == csv_row(api, task)["closed"] == word
        assert ("· Closed" in api.get(f"/tasks/{task.pk}/report/").text) is closed
        assert ("This task is closed" in client_of().get(task.get_absolute_url()).text) is closed
        assert (">Closed<" in api.get(task.get_absolute_url()).text) is closed
        joined = client_of().post("/api/v1/join/", {"token": task.join_token})
        assert joined.json()["closed"] is closed


@pytest.fixture
def series(owner):
    """Seven sides on Saturday, one of them approved; and an unapproved photo on Friday."""
    task = make_task(owner, purpose="time-series", period="day")
    saturday = [{"sector": at, "period": "2026-03-14", "is_approved": at == 0} for at in range(7)]
    finish_run(task, ["covered"] * 8, *saturday, {"sector": 7, "period": "2026-03-13"})
    return task


def test_a_shared_series_shows_the_teams_sides(api, series):
    link = urlsplit(api.post(api_url(series, "share/")).json()["url"]).path
    friday, saturday = api.get(api_url(series, "results/history/")).json()["periods"]
    assert (friday["summary"], saturday["gaps"]) == ("7 sides still missing", "North-west")
    assert client_of().get(f"/api/v1{link}results/history/").json()["periods"] == [saturday]


def test_all_days_counts_every_days_photos(api, series, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: SATURDAY.replace(day=16))
    drawn = api.get(api_url(series, "results/")).json()["coverage"]
    assert drawn["all_periods"] == {
        "headline": "All days: every side is covered",
        "gaps": "Today: 8 sides still missing",
        "sideless": False,
        "states": ["covered"] * 8,
    }


def test_the_report_gives_times_as_at_the_place(api, task):
    finish_run(task, ["missing"] * 8, {"taken_at": SATURDAY, "utc_offset": timedelta(hours=-5)})
    assert "2026-03-14 12:00 UTC+8" in api.get(f"/tasks/{task.pk}/report/").text
