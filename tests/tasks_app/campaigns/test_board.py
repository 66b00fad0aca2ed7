"""The board and the home page stay right while they load only what has changed."""

import random
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from django.core.cache import cache
from django.db.models.signals import post_init
from django.utils import timezone

from tasks_app.models import Task
from tasks_app.services import tasks
from tasks_app.services.campaigns import editing
from tasks_app.services.results import tallies
from tests.support.web import api_url, run_jobs, volunteer_in
from tests.tasks_app.campaigns.builders import post, shoot, task_at
from tests.tasks_app.results.runs import finish_run


@contextmanager
def tasks_loaded():
    loaded = []

    def note(instance, **_):
        loaded.append(instance)

    post_init.connect(note, sender=Task)
    try:
        yield loaded
    finally:
        post_init.disconnect(note, sender=Task)


def poll(api, campaign, last=None):
    headers = {"If-None-Match": last["ETag"]} if last else {}
    return api.get(api_url(campaign, "progress/"), headers=headers)


def test_a_poll_builds_no_task(api, campaign):
    first, *_ = (task_at(campaign, 400 * number) for number in range(3))
    last = poll(api, campaign)
    with tasks_loaded() as loaded:
        assert poll(api, campaign, last).status_code == 304
    assert loaded == []
    tasks.edit(first, {"priority": 3})
    with tasks_loaded() as loaded:
        assert poll(api, campaign, last).json()["tasks"][0]["priority"] == 3
    assert loaded == []


def test_a_time_series_is_worked_out_again_only_when_its_period_ends(api, campaign, monkeypatch):
    task = task_at(campaign, purpose="time-series", period="day")
    midnight = datetime(2026, 3, 15, tzinfo=task.zone).astimezone(UTC)

    def poll_at(minutes, last=None):
        monkeypatch.setattr(timezone, "now", lambda: midnight + timedelta(minutes=minutes))
        return poll(api, campaign, last)

    morning = poll_at(-20 * 60)
    assert morning.json()["tasks"][0]["period"] == "2026-03-14"
    assert poll_at(-1, morning).status_code == 304
    assert poll_at(0, morning).json()["tasks"][0]["period"] == "2026-03-15"


def test_every_change_reaches_an_open_board(api, campaign, volunteer, monkeypatch):
    task, other = task_at(campaign, purpose="time-series"), task_at(campaign, 400)
    next_week = timezone.now() + timedelta(days=7)

    def on_photos(**values):
        ids = [str(each.pk) for each in other.photos.all()]
        assert post(api, other, "decisions/", ids=ids, **values).status_code == 200

    changes = [
        lambda: tasks.edit(task, {"title": "Spire"}),
        lambda: tasks.edit(task, {"reference": "B-1"}),
        lambda: tasks.edit(task, {"period": "month"}),
        lambda: tasks.edit(task, {"period": "week", "angle_interval_deg": 90}),
        run_jobs,
        lambda: shoot(volunteer, campaign, other, 0),
        run_jobs,
        lambda: on_photos(decision="confirm"),
        run_jobs,
        lambda: on_photos(is_hidden=True),
        lambda: shoot(volunteer, campaign, other, 90, 5000),
        lambda: volunteer_in(campaign),
        lambda: editing.apply_defaults(campaign, ["angle_interval_deg"]),
        lambda: monkeypatch.setattr(timezone, "now", lambda: next_week),
        lambda: tasks.set_closed(task, True),
        lambda: tasks.set_closed(campaign, True),
        lambda: task_at(campaign, 800),
        lambda: api.delete(api_url(other)),
    ]
    last = poll(api, campaign)
    for number, change in enumerate(changes):
        change()
        now = poll(api, campaign, last)
        assert now.status_code == 200, number
        cache.clear()
        assert now.json() == poll(api, campaign).json() != last.json(), number
        last = now


def test_the_home_page_counts_tasks_without_loading_them(api, campaign):
    for number, states in enumerate([["covered"] * 8, ["covered"] * 7 + ["weak"], None]):
        task = task_at(campaign, 400 * number)
        if states:
            finish_run(task, states)
    with tasks_loaded() as loaded:
        assert "1 of 3 tasks covered" in api.get("/").text
    assert loaded == []


@pytest.mark.parametrize("seed", range(3))
def test_the_home_page_counts_as_the_board_does(api, campaign, seed):
    noise = random.Random(seed)
    for number in range(30):
        purpose = noise.choice(["survey", "survey", "time-series"])
        task = task_at(campaign, 400 * number, angle_interval_deg=180, purpose=purpose)
        states = noise.choices(["covered", "weak", "missing"], [3, 1, 2], k=2)
        pick = {"pitch_deg": noise.choice([0, -90]), "unverified": noise.random() < 0.3}
        finish_run(task, states, pick)
        if noise.random() < 0.3:
            tasks.edit(task, noise.choice([{"angle_interval_deg": 90}, {"budget": 3}]))
        tasks.set_closed(task, noise.random() < 0.3)
    tally = tallies.of_campaigns([campaign])[campaign.pk]
    assert tally.summary == poll(api, campaign).json()["totals"]["summary"]
    assert 0 < tally.covered < tally.tasks
