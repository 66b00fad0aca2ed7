"""The home page, and the coverage that it shares with the boards and the phones."""

from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tasks_app.models import Campaign, Task
from tasks_app.services import tasks
from tasks_app.services.results import coverage
from tests.support.web import make_task, photo_at, run_jobs, upload
from tests.tasks_app.results.pages import decide, feed_of

SATURDAY = datetime(2026, 3, 14, 4, tzinfo=UTC)


@pytest.fixture
def set_clock(monkeypatch):
    return lambda moment: monkeypatch.setattr(timezone, "now", lambda: moment)


def cover(api, task):
    """Covers both sides of a task that has two."""
    files = [photo_at(bearing, taken_at=SATURDAY.isoformat()) for bearing in (0, 180)]
    decide(api, task, [upload(api, task, each).json()["id"] for each in files], decision="confirm")
    run_jobs()
    return Task.objects.get(pk=task.pk)


@pytest.fixture
def site(api, owner):
    return cover(api, make_task(owner, purpose="time-series", angle_interval_deg=180))


def test_a_time_series_wants_every_side_again_next_week(api, site, set_clock):
    set_clock(SATURDAY)
    assert "This week: every side is covered" in api.get("/").text
    cursor = feed_of(api, site)["cursor"]
    set_clock(SATURDAY + timedelta(days=2))
    assert "This week: 2 sides still missing" in api.get("/").text
    assert feed_of(api, site, cursor)["coverage"]["period"] == "2026-03-16"


@pytest.mark.parametrize("how", ["closed", "ended", "campaign closed"])
def test_a_series_that_is_over_counts_all_its_photos(owner, site, set_clock, how):
    set_clock(SATURDAY + timedelta(days=30))
    campaign = Campaign.objects.create(owner=owner, title="River", closed_at=SATURDAY)
    changes = {
        "closed": {"closed_at": SATURDAY},
        "ended": {"ends_at": SATURDAY + timedelta(days=1)},
        "campaign closed": {"campaign": campaign},
    }
    assert coverage.of_task(tasks.edit(site, changes[how])).summary == "Every side is covered"


def test_a_campaigns_card_counts_its_covered_tasks(api, owner):
    campaign = Campaign.objects.create(owner=owner, title="Town")
    cover(api, make_task(owner, campaign=campaign, angle_interval_deg=180))
    make_task(owner, campaign=campaign, lat=10)
    assert "1 of 2 tasks covered" in api.get("/").text


def test_paging_reaches_every_task_and_campaign_once(api, owner):
    for number in range(30):
        Campaign.objects.create(owner=owner, title=f"Campaign {number}.")
        make_task(owner, title=f"Task {number}.")
    pages = "".join(api.get("/", {"page": number}).text for number in (1, 2, 3))
    titles = [f"{kind} {number}." for kind in ("Task", "Campaign") for number in range(30)]
    assert {pages.count(title) for title in titles} == {1}


def test_queries_do_not_grow_with_the_tasks(api, owner):
    def queries_with_more(count):
        for _ in range(count):
            campaign = Campaign.objects.create(owner=owner, title="Town")
            for within in (campaign, None):
                make_task(owner, campaign=within, purpose="time-series")
        with CaptureQueriesContext(connection) as captured:
            api.get("/")
        return len(captured)

    assert queries_with_more(1) == queries_with_more(8)
