"""Guidance among neighbours: choosing a target, skipping one, and what each answer costs."""

from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from selection.geo import destination
from selection.records import PhotoRecord
from tasks_app.models import Campaign, SectorClaim, SectorReport, Task
from tasks_app.services import tasks
from tasks_app.services.guiding import guidance, likeliest
from tasks_app.services.photos import sorting
from tests.support.web import TARGET, api_url, client_of, make_task, volunteer_in
from tests.tasks_app.volunteer.test_guidance import NORTH, ask, building, cover, sent_to


@pytest.fixture
def campaign(owner):
    return Campaign.objects.create(owner=owner, title="Old town", description="Whole walls")


@pytest.fixture
def street(campaign):
    return [building(campaign, f"No. {at}", 90, 35 * at) for at in range(3)]


@pytest.fixture
def loaded(monkeypatch):
    """The tasks whose needs have been worked out, which is what an answer's time goes on."""
    seen, needs_of = [], guidance.needs_of

    def counted(batch, volunteer):
        seen.extend(batch)
        return needs_of(batch, volunteer)

    monkeypatch.setattr(guidance, "needs_of", counted)
    return seen


def town(campaign, side):
    corners = (destination(TARGET, 90, 35 * x) for x in range(side))
    places = [destination(corner, 180, 35 * y) for corner in corners for y in range(side)]
    return Task.objects.bulk_create(
        Task(owner=campaign.owner, campaign=campaign, title="House", lat=lat, lon=lon)
        for lat, lon in places
    )


@pytest.mark.parametrize("has_compass", [False, True])
def test_a_photo_taken_as_told_lands_in_the_task_that_asked_for_it(campaign, street, has_compass):
    client, random = volunteer_in(campaign), Random(1)
    for house in street:
        for spot in ask(client, campaign, task=house.pk)["route"]:
            near_spot = (spot["lat"], spot["lon"]), random.uniform(0, 360), spot["within_m"] / 2
            lat, lon = destination(*near_spot)
            heading_deg = (spot["bearing_deg"] + 180) % 360 if has_compass else None
            record = PhotoRecord(lat=lat, lon=lon, accuracy_m=4, heading_deg=heading_deg)
            assert sorting.task_for(campaign, record, guided_to=spot["task"]) == house


def test_guidance_does_not_claim_a_photo_from_outside_its_ring(campaign, street):
    lat, lon = destination(TARGET, 90, 80)
    record = PhotoRecord(lat=lat, lon=lon)
    assert sorting.task_for(campaign, record, guided_to=str(street[0].pk)) == street[2]


def test_a_chosen_target_holds_until_it_needs_nothing(campaign, street, task):
    client = volunteer_in(campaign)
    assert {
        each["target"]["title"] for each in ask(client, campaign, task=street[2].pk)["route"]
    } == {"No. 2"}
    cover(street[2], "cccccccc")
    for chosen in (street[2], task):
        assert ask(client, campaign, task=chosen.pk)["title"] == "No. 0"


def test_the_nearest_tasks_are_listed_with_whether_they_need_photos(campaign, street):
    cover(street[1], "cccccccc")
    tasks.set_closed(street[0], True)
    url = api_url(campaign, f"guidance/?lat={street[2].lat}&lon={street[2].lon}")
    nearby = volunteer_in(campaign).get(url).json()["nearby"]
    assert [(each["title"], each["needs_photos"]) for each in nearby] == [
        ("No. 2", True),
        ("No. 1", False),
        ("No. 0", False),
    ]
    assert not SectorClaim.objects.exists()
    assert volunteer_in(campaign).get(api_url(campaign, "guidance/?lat=1")).status_code == 400


def test_an_empty_campaign_has_nothing_nearby(campaign):
    answer = volunteer_in(campaign).get(api_url(campaign, "guidance/?lat=1&lon=1"))
    assert answer.json() == {"nearby": []}


def test_a_whole_place_can_be_skipped_and_taken_back(campaign, street):
    client, place = volunteer_in(campaign), [{"task": street[0].pk, "bearing_deg": None}]
    for _ in range(2):
        route = ask(client, campaign, unreachable=place)["route"]
    assert "No. 0" not in {each["target"]["title"] for each in route}
    assert SectorReport.objects.count() == 8
    ask(client, campaign, reachable=place)
    assert not SectorReport.objects.exists()


def test_taking_a_report_back_leaves_other_sides_and_other_people(task):
    mine, other = volunteer_in(task), volunteer_in(task)
    north, east = ({"task": task.pk, "bearing_deg": each} for each in (0, 90))
    ask(mine, task, unreachable=[north, east])
    ask(other, task, unreachable=[north])
    ask(mine, task, reachable=[north])
    assert sorted(SectorReport.objects.values_list("bearing_deg", flat=True)) == [0, 90]


def test_a_targets_own_description_comes_with_the_route(campaign):
    mill = building(campaign, "Mill", 0, 0, description="Roof loose, keep 20 m back")
    building(campaign, "Barn", 90, 35, description=campaign.description)
    answer = ask(volunteer_in(campaign), campaign)
    assert answer["descriptions"] == {str(mill.pk): "Roof loose, keep 20 m back"}


def test_someone_far_outside_costs_only_the_nearest_tasks(campaign, loaded):
    houses = town(campaign, 15)
    spot = sent_to(volunteer_in(campaign), campaign, destination(TARGET, 315, 5000))
    assert spot["task"] == str(houses[0].pk)
    assert len(loaded) <= 2 * likeliest.TASKS_AT_ONCE


def test_a_claim_holds_against_many_tasks_that_are_only_a_little_nearer(campaign):
    town(campaign, 8)
    client = volunteer_in(campaign)
    first = sent_to(client, campaign, destination(TARGET, 315, 5000))
    later = sent_to(client, campaign, destination(TARGET, 135, 5000))
    assert (later["task"], later["sector"]) == (first["task"], first["sector"])


def test_finished_tasks_are_not_loaded(campaign, loaded):
    *finished, last = town(campaign, 6)
    for each in finished:
        cover(each, "cccccccc")
    client = volunteer_in(campaign)
    assert sent_to(client, campaign)["task"] == str(last.pk)
    assert set(loaded) == {last}
    cover(last, "cccccccc")
    assert ask(client, campaign, NORTH)["status"] == "complete"
    assert len(set(loaded)) == 2


def test_a_finished_task_that_now_wants_more_sides_is_offered_at_once(campaign, street):
    cover(street[0], "cccccccc")
    Task.objects.filter(pk=street[0].pk).update(angle_interval_deg=30, revision=1)
    assert ask(volunteer_in(campaign), campaign)["title"] == "No. 0"


def test_explore_finds_a_title_whatever_its_accents_and_case(owner):
    make_task(owner, title="Église Saint-Paul", is_public=True)
    assert client_of().get("/api/v1/explore/?q=église").json()["count"] == 1


def test_explore_leaves_out_a_task_that_has_yet_to_start(owner):
    day = timedelta(days=1)
    make_task(owner, title="Later", is_public=True, starts_at=timezone.now() + 150 * day)
    make_task(owner, title="Begun", is_public=True, starts_at=timezone.now() - day)
    found = client_of().get("/api/v1/explore/").json()["results"]
    assert [each["title"] for each in found] == ["Begun"]
    assert len(client_of().get("/explore/").context["places"]) == 1
