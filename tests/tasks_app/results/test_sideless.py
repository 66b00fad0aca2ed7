"""A selection that can show no side is explained, and not reported as a failure."""

from datetime import UTC, datetime

import pytest
from django.utils import timezone

from harness.photo_files import photo_bytes
from tasks_app.services.campaigns import editing
from tests.support.web import api_url, make_task, photo_at, run_jobs, upload
from tests.tasks_app.results.pages import decide

SATURDAY = datetime(2026, 3, 14, 4, tzinfo=UTC)
FILES = {
    "above": lambda: photo_at(0, pitch_deg=-90, taken_at=SATURDAY.isoformat()),
    "unplaced": lambda: photo_bytes(1),
    "side": lambda: photo_at(90),
}


def select(api, task, *kinds):
    ids = [upload(api, task, FILES[kind](), f"{kind}.jpg").json()["id"] for kind in kinds]
    decide(api, task, ids, decision="pin")
    run_jobs()
    return api.get(api_url(task, "coverage/")).json()


@pytest.mark.parametrize(
    ("kinds", "headline"),
    [
        (["above"], "Seen from above only"),
        (["unplaced"], "Sides unknown, for lack of positions"),
        (["above", "unplaced"], "Seen from above; sides unknown"),
    ],
)
def test_requesters_read_why_and_volunteers_are_still_asked(api, task, kinds, headline):
    coverage = select(api, task, *kinds)
    assert (coverage["headline"], coverage["sideless"]) == (headline, True)
    assert coverage["summary"] == "8 sides still missing"
    assert headline in api.get("/").text
    assert headline in api.get(f"/tasks/{task.pk}/report/").text


def test_one_side_makes_the_others_missing(api, task):
    coverage = select(api, task, "above", "side")
    assert (coverage["headline"], coverage["sideless"]) == ("7 sides still missing", False)


def test_the_board_and_its_report_say_so_too(api, owner):
    campaign = editing.create(owner=owner, title="Flood")
    select(api, make_task(owner, campaign=campaign), "above")
    [row] = api.get(f"/api/v1/campaigns/{campaign.pk}/progress/").json()["tasks"]
    assert (row["summary"], row["sideless"]) == ("Seen from above only", True)
    report = api.get(f"/campaigns/{campaign.pk}/report/").text
    assert "From above" in report
    assert "rotate(" not in report  # The plan draws no direction for it.


def test_an_earlier_weeks_flight_does_not_excuse_this_week(api, owner, monkeypatch):
    task = make_task(owner, purpose="time-series")
    select(api, task, "above")
    monkeypatch.setattr(timezone, "now", lambda: SATURDAY)
    coverage = api.get(api_url(task, "coverage/")).json()
    assert coverage["headline"] == "This week: seen from above only"
    monkeypatch.setattr(timezone, "now", lambda: SATURDAY.replace(day=17))
    coverage = api.get(api_url(task, "coverage/")).json()
    assert coverage["headline"] == "This week: 8 sides still missing"
    [week] = api.get(api_url(task, "results/history/")).json()["periods"]
    assert (week["summary"], week["sideless"]) == ("Seen from above only", True)
