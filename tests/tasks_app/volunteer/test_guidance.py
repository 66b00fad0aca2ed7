from collections import Counter
from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from selection.geo import bearing_and_distance, destination
from selection.periods import period_of
from selection.records import PhotoRecord
from selection.sectors import place
from tasks_app.models import Participation, Photo, Run, SectorClaim, SectorReport, Task
from tests.support.web import TARGET, api_url, client_of, make_task, photo_at, upload, volunteer_in

NORTH = destination(TARGET, 0, 80)


def ask(client, scope, position=NORTH, **more):
    body = dict(zip(("lat", "lon"), position or (), strict=False)) | more
    response = client.post(api_url(scope, "guidance/"), body, format="json")
    assert response.status_code == 200, response.content
    return response.json()


def sent_to(client, scope, position=NORTH, **more):
    return ask(client, scope, position, **more)["route"][0]


def cover(task, *rings):
    """Gives the task a finished run. A ring has a letter a sector: covered, weak or missing."""
    states = {"c": "covered", "w": "weak", "m": "missing"}
    coverage = [
        {"band": band, "sector": sector, "state": states[letter], "photos": 1}
        for band, ring in enumerate(rings)
        for sector, letter in enumerate(ring)
    ]
    run = Run.objects.create(task=task, revision=0, inputs_revision=0, coverage=coverage)
    Task.objects.filter(pk=task.pk).update(current_run=run)


def building(campaign, title, bearing_deg, distance_m, **values):
    lat, lon = destination(TARGET, bearing_deg, distance_m)
    return make_task(campaign.owner, campaign=campaign, title=title, lat=lat, lon=lon, **values)


def test_the_waypoint_is_the_nearest_side_at_the_standoff(owner):
    task = make_task(owner, standoff_m=55)
    spot = sent_to(volunteer_in(task), task, destination(TARGET, 50, 200))
    bearing_deg, distance_m = bearing_and_distance(TARGET, (spot["lat"], spot["lon"]))
    assert (spot["side"], round(bearing_deg), round(distance_m)) == ("north-east", 45, 55)


def test_covered_sides_are_passed_over_and_weak_ones_are_not(task):
    cover(task, "ccwccmcc")
    assert [each["sector"] for each in ask(volunteer_in(task), task)["route"]] == [2, 5]


def test_a_crowd_spreads_out_evenly(task):
    sides = [sent_to(volunteer_in(task), task)["sector"] for _ in range(16)]
    assert sorted(sides[:8]) == sorted(sides[8:]) == list(range(8))


def test_a_claim_holds_through_gps_noise_and_writes_nothing(task):
    client = volunteer_in(task)
    first = ask(client, task, destination(TARGET, 20, 60))
    with CaptureQueriesContext(connection) as queries:
        again = ask(client, task, destination(TARGET, 27, 60))
    assert again["route"][0]["sector"] == first["route"][0]["sector"]
    assert again["expires_at"] == first["expires_at"]
    assert all(each["sql"].startswith("SELECT") for each in queries)


def test_someone_who_walks_elsewhere_gets_the_side_there(task):
    client = volunteer_in(task)
    assert sent_to(client, task)["side"] == "north"
    assert sent_to(client, task, destination(TARGET, 180, 30))["side"] == "south"
    assert sent_to(volunteer_in(task), task)["side"] == "north"


@pytest.mark.parametrize("ending", ["expires", "is given up"])
def test_a_side_is_free_again_when_its_claim_ends(task, ending):
    first = volunteer_in(task)
    sent_to(first, task)
    if ending == "expires":
        SectorClaim.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    else:
        assert first.delete(api_url(task, "guidance/")).status_code == 204
    assert sent_to(volunteer_in(task), task)["side"] == "north"
    assert sent_to(first, task)["side"] != "north"


def test_a_photo_on_its_way_moves_everyone_on(task):
    client = volunteer_in(task)
    upload(client, task, photo_at(0))
    mine = ask(client, task)
    assert mine["coming"] == [0]
    assert 0 not in [each["sector"] for each in mine["route"]]
    assert sent_to(volunteer_in(task), task)["sector"] != 0


@pytest.mark.parametrize("flaw", [{"distance_m": 900}, {"heading_deg": 0}])
def test_a_photo_that_cannot_count_holds_no_side(task, flaw):
    client = volunteer_in(task)
    upload(client, task, photo_at(0, **flaw))
    assert sent_to(client, task)["sector"] == 0


def test_an_unreachable_side_is_reported_once_and_another_is_offered(task):
    client, report = volunteer_in(task), [{"task": task.pk, "bearing_deg": 0}]
    for _ in range(2):
        route = ask(client, task, unreachable=report)["route"]
    assert sorted(each["sector"] for each in route) == list(range(1, 8))
    assert list(SectorReport.objects.values_list("task", "bearing_deg")) == [(task.pk, 0)]
    assert sent_to(volunteer_in(task), task)["sector"] in (1, 7)


def test_reports_can_be_taken_back_when_nothing_else_is_left(task):
    cover(task, "mccccccc")
    client = volunteer_in(task)
    answer = ask(client, task, unreachable=[{"task": task.pk, "bearing_deg": 0}])
    assert (answer["status"], SectorClaim.objects.count()) == ("unreachable", 0)
    assert sent_to(volunteer_in(task), task)["sector"] == 0
    assert sent_to(client, task, offer_again=True)["sector"] == 0


def test_a_report_cannot_name_another_task(task, owner):
    other = make_task(owner)
    ask(volunteer_in(task), task, unreachable=[{"task": other.pk, "bearing_deg": 0}])
    assert not SectorReport.objects.exists()


def test_with_no_position_the_missing_sides_are_named_and_none_is_claimed(task):
    cover(task, "ccmcccwc")
    answer = ask(volunteer_in(task), task, None)
    assert answer["message"] == "Photograph Tower from the east / west"
    assert (answer["route"], SectorClaim.objects.count()) == ([], 0)


def test_a_covered_task_says_so(task):
    cover(task, "cccccccc")
    assert ask(volunteer_in(task), task)["message"] == "Every side is covered. Thank you!"


def test_a_time_series_wants_every_side_again_in_each_period(owner):
    task = make_task(owner, purpose="time-series", period="month")
    cover(task, "cccccccc")
    this_month = period_of(PhotoRecord(taken_at=timezone.now()), task.spec())
    for sector, period in [(0, this_month), (1, "2020-01-01")]:
        Photo.objects.create(task=task, outcome="selected", sector=sector, period=period)
    answer = ask(volunteer_in(task), task, destination(TARGET, 10, 80))
    assert answer["coverage"]["summary"] == "This month: 7 sides still missing"
    assert answer["route"][0]["sector"] == 1


def test_people_on_foot_are_not_sent_to_a_drones_ring(owner):
    task = make_task(owner, min_height_m=0, max_height_m=60, height_bands=2)
    cover(task, "cccccccc", "mmmmmmmm")
    answer = ask(volunteer_in(task), task)
    assert (answer["route"], "another height" in answer["message"]) == ([], True)


@pytest.mark.parametrize(
    ("field", "hours", "words"),
    [("closed_at", -1, "No new"), ("ends_at", -1, "No new"), ("starts_at", 1, "This task starts")],
)
def test_no_one_is_sent_out_of_hours(task, field, hours, words):
    client = volunteer_in(task)
    Task.objects.update(**{field: timezone.now() + timedelta(hours=hours)})
    answer = ask(client, task)
    assert (answer["route"], answer["message"].startswith(words)) == ([], True)


def test_only_those_who_contribute_are_guided(task):
    url, blocked = api_url(task, "guidance/"), volunteer_in(task)
    Participation.objects.update(is_blocked=True)
    assert client_of().post(url).status_code == 404
    assert blocked.post(url).status_code == 403


@pytest.mark.parametrize("body", [{"lat": 1}, {"lat": 91, "lon": 0}, {"lat": "nan", "lon": 0}])
def test_a_bad_position_is_refused(task, body):
    assert volunteer_in(task).post(api_url(task, "guidance/"), body).status_code == 400


def test_a_campaign_fills_the_nearest_task_that_needs_people_first(campaign):
    cover(building(campaign, "done", 0, 10), "cccccccc")
    cover(building(campaign, "near", 90, 200), "mmcccccc")
    building(campaign, "far", 180, 900)
    titles = [sent_to(volunteer_in(campaign), campaign)["target"]["title"] for _ in range(3)]
    assert titles == ["near", "near", "far"]


def test_priority_outweighs_a_longer_walk_but_not_the_building_at_hand(campaign):
    building(campaign, "usual", 90, 200)
    building(campaign, "urgent", 270, 500, priority=Task.Priority.URGENT)
    at_hand = destination(TARGET, 90, 160)
    assert sent_to(volunteer_in(campaign), campaign, TARGET)["target"]["title"] == "urgent"
    assert sent_to(volunteer_in(campaign), campaign, at_hand)["target"]["title"] == "usual"


def test_the_last_task_that_needs_people_is_found_among_many(campaign):
    for step in range(40):
        cover(building(campaign, "done", step * 9, 100 + step), "cccccccc")
    building(campaign, "last", 0, 5000)
    assert sent_to(volunteer_in(campaign), campaign)["target"]["title"] == "last"


def test_an_empty_campaign_sends_no_one(campaign):
    assert ask(volunteer_in(campaign), campaign)["status"] == "closed"


@pytest.mark.parametrize("seed", range(8))
def test_anyone_near_a_waypoint_stands_in_its_sector_and_no_side_is_shared(owner, seed):
    random = Random(seed)
    target = (random.uniform(-75, 75), random.choice([179.9999, random.uniform(-180, 180)]))
    task = make_task(
        owner,
        lat=target[0],
        lon=target[1],
        angle_interval_deg=random.choice([30, 45, 50, 120, 360]),
        standoff_m=random.uniform(15, 300),
    )
    given = Counter()
    for _ in range(round(360 / task.angle_interval_deg)):
        start = destination(target, random.uniform(0, 360), random.uniform(0, 900))
        spot = sent_to(volunteer_in(task), task, start)
        lat, lon = destination((spot["lat"], spot["lon"]), random.uniform(0, 360), spot["within_m"])
        assert place(PhotoRecord(lat=lat, lon=lon), task.spec()).sector == spot["sector"]
        given[spot["sector"]] += 1
    assert set(given.values()) == {1}
