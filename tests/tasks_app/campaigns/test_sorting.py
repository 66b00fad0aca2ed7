import json
from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from harness.photo_files import photo_bytes
from selection.geo import destination
from selection.records import PhotoRecord
from tasks_app.models import Job, Photo
from tasks_app.services import tasks
from tasks_app.services.campaigns import editing
from tasks_app.services.photos import resorting, sorting
from tests.support.web import TARGET, api_url, make_task, run_jobs
from tests.tasks_app.campaigns.builders import post, send, shoot, task_at, teammate


def standing(east_m, north_m=0, origin=TARGET, **values):
    lat, lon = destination(destination(origin, 90, east_m), 0, north_m)
    return PhotoRecord(lat=lat, lon=lon, **values)


def task_of(photo):
    return Photo.objects.get(pk=photo.pk).task


def tray(client, campaign):
    rows = client.get(api_url(campaign, "tray/")).json()["results"]
    return [each["placement"] for each in rows]


@pytest.mark.parametrize(
    ("record", "east_m"),
    [
        pytest.param(standing(35, heading_deg=270), 0, id="back to the nearer one"),
        pytest.param(standing(15, heading_deg=90), 50, id="facing the farther one"),
        pytest.param(standing(-20, heading_deg=90), 0, id="one behind the other"),
        pytest.param(standing(35), 50, id="no compass"),
        pytest.param(standing(40, heading_deg=270, pitch_deg=-90), 50, id="straight down"),
        pytest.param(standing(40, heading_deg=270, fov_deg=360), 50, id="panorama"),
        pytest.param(standing(-20, heading_deg=270), 0, id="compass the wrong way round"),
        pytest.param(standing(-170), None, id="beyond the radius"),
        pytest.param(standing(-170, accuracy_m=30), 0, id="within the GPS error"),
        pytest.param(standing(10, accuracy_m=900), None, id="too vague to tell"),
        pytest.param(PhotoRecord(), None, id="no position"),
    ],
)
def test_position_and_direction_decide(campaign, record, east_m):
    street = {each: task_at(campaign, each) for each in (0, 50)}
    assert sorting.task_for(campaign, record) == street.get(east_m)


def test_each_task_has_its_own_radius(campaign):
    task_at(campaign, radius_m=20)
    tower = task_at(campaign, 900, radius_m=1000)
    assert sorting.task_for(campaign, standing(60)) == tower


def test_a_task_with_no_radius_does_not_take_the_whole_world(owner):
    campaign = editing.create(owner=owner, title="No limits")
    task = task_at(campaign)
    assert sorting.task_for(campaign, standing(300)) == task
    assert sorting.task_for(campaign, standing(3000)) is None


def test_across_the_antimeridian(owner, campaign):
    task = make_task(owner, campaign=campaign, lat=-16.8, lon=179.9999)
    record = standing(40, origin=(-16.8, 179.9999), heading_deg=270)
    assert record.lon < 0
    assert sorting.task_for(campaign, record) == task


def test_guidance_tips_a_close_call_but_not_a_clear_one(campaign):
    first, second = task_at(campaign), task_at(campaign, 50)
    guided = str(first.pk)
    for record in (standing(30), PhotoRecord(), standing(45, accuracy_m=900)):
        assert sorting.task_for(campaign, record, guided_to=guided) == first
    assert sorting.task_for(campaign, standing(30, heading_deg=90), guided_to=guided) == second
    assert sorting.task_for(campaign, standing(5000), guided_to=guided) is None


def test_a_phone_cannot_name_another_campaigns_task(campaign, volunteer, task):
    own = task_at(campaign)
    for seed, (named, expected) in enumerate([(task, None), (own, own)]):
        browser = json.dumps({"task": str(named.pk)})
        assert send(volunteer, campaign, photo_bytes(seed), browser=browser).task == expected


def test_a_closed_task_keeps_its_late_photos_from_the_neighbour(campaign):
    closed, _ = task_at(campaign), task_at(campaign, 80)
    tasks.set_closed(closed, True)
    hour = timedelta(hours=1)
    before, after = (standing(-20, taken_at=timezone.now() + each) for each in (-hour, hour))
    assert sorting.task_for(campaign, before) == closed
    assert sorting.task_for(campaign, after) is None


def test_tasks_at_one_place_are_told_apart_by_their_terms(campaign):
    ground, air = task_at(campaign, max_height_m=3), task_at(campaign, min_height_m=20)
    assert sorting.task_for(campaign, standing(30)) == ground
    assert sorting.task_for(campaign, standing(30, height_m=40)) == air


def test_a_noisy_crowd_in_a_dense_town_is_mostly_sorted_right(campaign):
    random = Random(1)
    town = [task_at(campaign, 60 * x, 60 * y) for x in range(4) for y in range(4)]
    sorter, right, by_distance = sorting.Sorter(campaign.tasks.all()), 0, 0
    for _ in range(400):
        task, bearing = random.choice(town), random.uniform(0, 360)
        spot = destination((task.lat, task.lon), bearing, random.uniform(15, 40))
        noise = (random.gauss(0, 4), random.gauss(0, 4))
        heading = (bearing + 180 + random.gauss(0, 15)) % 360
        right += sorter.likeliest(standing(*noise, spot, heading_deg=heading), None) == [task.pk]
        by_distance += sorter.likeliest(standing(*noise, spot), None) == [task.pk]
    assert right > 0.95 * 400 > by_distance


def test_the_tray_blames_distance_before_a_coarse_fix(api, campaign, volunteer):
    task = task_at(campaign, title="Mill")
    shoot(volunteer, campaign, task, 0, 5000, accuracy_m=65)
    assert tray(api, campaign)[0].endswith("from the nearest task, Mill")


def test_a_photo_waits_in_the_tray_until_it_is_corrected(api, campaign, volunteer):
    task = task_at(campaign, title="Mill")
    unplaced = send(volunteer, campaign, photo_bytes(1))
    shoot(volunteer, campaign, task, 0, 2000)
    assert tray(api, campaign) == ["No position", "2,000 m from the nearest task, Mill"]
    position = {"lat": task.lat + 0.0002, "lon": task.lon}
    volunteer.patch(f"/api/v1/photos/{unplaced.pk}/", position, format="json")
    run_jobs()
    assert task_of(unplaced) == task
    assert Photo.objects.get(pk=unplaced.pk).outcome == "selected"
    assert len(tray(api, campaign)) == 1


def test_a_later_task_takes_its_photos_from_the_tray_and_the_neighbour(campaign, volunteer):
    first = task_at(campaign)
    beside = shoot(volunteer, campaign, first, 90, 70, heading_deg=90, seed=1)
    far = shoot(volunteer, campaign, first, 90, 200, heading_deg=270, seed=2)
    run_jobs()
    assert (task_of(beside), task_of(far)) == (first, None)
    later = task_at(campaign, 100)
    run_jobs()
    assert task_of(beside) == task_of(far) == later
    first.refresh_from_db()
    assert first.current_run.picks == []


@pytest.fixture
def half_sorted(campaign, volunteer, monkeypatch):
    """A new task has taken one of four photos from the tray, and left the rest to the workers."""
    first = task_at(campaign)
    for seed in range(4):
        shoot(volunteer, campaign, first, 90, 200, heading_deg=270, seed=seed)
    run_jobs()
    monkeypatch.setattr(resorting, "PHOTOS_AT_ONCE", 1)
    later = task_at(campaign, 100)
    assert later.photos.count() == 1
    return later


def test_workers_sort_a_large_tray_but_for_what_an_editor_places_meanwhile(api, half_sorted):
    kept = Photo.objects.filter(task=None).first()
    post(api, half_sorted.campaign, "assignments/", ids=[str(kept.pk)], task=None)
    run_jobs()
    assert (half_sorted.photos.count(), task_of(kept)) == (3, None)
    assert not Job.objects.exists()


def test_sorting_ends_with_its_campaign(api, half_sorted):
    assert api.delete(api_url(half_sorted.campaign, "")).status_code == 204
    run_jobs()
    assert not Job.objects.exists()


def test_the_cheap_filters_lose_no_photo_within_reach(owner, campaign):
    random = Random(2)
    for lat, lon in [(0, 179.9999), (89.999, 10), (-70, -60), (48, 16)]:
        task = make_task(owner, campaign=campaign, lat=lat, lon=lon, radius_m=400)
        spots = [destination((lat, lon), random.uniform(0, 360), 400) for _ in range(30)]
        spots.append(destination((lat, lon), 90, 2000))
        Photo.objects.bulk_create(Photo(campaign=campaign, lat=y, lon=x) for y, x in spots)
        assert campaign.photos.filter(sorting.could_show(task)).count() == 30
        found = [sorting.task_for(campaign, PhotoRecord(lat=y, lon=x)) for y, x in spots]
        assert found == [task] * 30 + [None]
        campaign.photos.all().delete()


def test_an_assignment_sticks_until_it_is_taken_back(api, campaign, volunteer):
    near, chosen = task_at(campaign), task_at(campaign, 100)
    photo = shoot(volunteer, campaign, near, 90)
    ids = [str(photo.pk)]
    assert post(api, campaign, "assignments/", ids=ids, task=str(chosen.pk)).json()["count"] == 1
    volunteer.patch(f"/api/v1/photos/{photo.pk}/", {"heading_deg": 265}, format="json")
    task_at(campaign, 500)
    assert task_of(photo) == chosen

    run_jobs()
    post(api, campaign, "assignments/", ids=ids, task=None)
    task_at(campaign, 600)
    assert tray(api, campaign) == ["Placed here by an editor"]
    assert Photo.objects.get(pk=photo.pk).outcome == "pending"

    post(api, campaign, "assignments/", ids=ids, automatic=True)
    assert task_of(photo) == near


def test_a_moved_photo_needs_no_position_but_meets_the_other_terms(api, campaign, volunteer):
    plain, sharp = task_at(campaign), task_at(campaign, 400, min_resolution=4000)
    dated = task_at(campaign, 800, starts_at=timezone.now())
    photo = send(volunteer, campaign, photo_bytes(1, taken_at=None))
    for task, outcome in [(plain, "selected"), (sharp, "rejected"), (dated, "needs_review")]:
        post(api, campaign, "assignments/", ids=[str(photo.pk)], task=str(task.pk))
        run_jobs()
        assert Photo.objects.get().outcome == outcome
    assert api.get(api_url(campaign, "progress/")).json()["totals"]["to_review"] == 1
    post(api, campaign, "assignments/", ids=[str(photo.pk)], task=str(plain.pk))
    post(api, campaign, "assignments/", ids=[str(photo.pk)], automatic=True)
    assert tray(api, campaign) == ["No position"]


def test_only_editors_assign_and_only_within_the_campaign(api, campaign, volunteer, task):
    own = task_at(campaign)
    waiting, foreign = send(volunteer, campaign, photo_bytes(1)), send(api, task, photo_bytes(2))
    attempts = [
        (volunteer, waiting, own, 403),
        (teammate(campaign, "viewer"), waiting, own, 403),
        (api, waiting, task, 404),
        (api, foreign, own, 404),
    ]
    for client, photo, to, status in attempts:
        response = post(client, campaign, "assignments/", ids=[str(photo.pk)], task=str(to.pk))
        assert response.status_code == status
    assert (task_of(waiting), task_of(foreign)) == (None, task)


def test_a_task_does_not_get_the_same_bytes_twice(api, campaign, volunteer):
    task = task_at(campaign)
    waiting = send(volunteer, campaign, photo_bytes(1))
    send(api, task, photo_bytes(1))
    response = post(api, campaign, "assignments/", ids=[str(waiting.pk)], task=str(task.pk))
    assert response.status_code == 409
    assert task_of(waiting) is None
