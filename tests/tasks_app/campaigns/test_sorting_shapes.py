"""Sorting among footprints, lines and stations, on simulated streets."""

import json
from random import Random

import pytest

from harness.photo_files import photo_bytes
from tasks_app.models import Photo
from tasks_app.services import tasks
from tasks_app.services.photos import sightlines, sorting
from tests.support.shapes import PLANE, box, camera, line
from tests.support.web import api_url
from tests.tasks_app.campaigns.builders import post, send


def add(campaign, title, shape=None, at=None, **values):
    place = dict(zip(("lat", "lon"), PLANE.point(*at), strict=True)) if at else {}
    values |= place | {"owner": campaign.owner, "campaign": campaign}
    return tasks.publish(title=title, shape=shape, **values)


def title_for(campaign, record, guided_to=None, **options):
    task = sorting.task_for(campaign, record, None, guided_to and str(guided_to.pk), **options)
    return task and task.title


def shoot_from(client, campaign, x, y, heading_deg, **browser):
    lat, lon = PLANE.point(x, y)
    content = photo_bytes(round(x + y) % 100, lat=lat, lon=lon, heading_deg=heading_deg)
    return send(client, campaign, content, browser=json.dumps(browser))


@pytest.fixture
def street(campaign):
    """A long hall and a shop on the north side, a shed behind them, and a bank to the south."""
    shapes = {
        "Hall": box(0, 0, 80, 15),
        "Shop": box(80, 0, 90, 15),
        "Shed": box(60, 17, 70, 22),
        "Bank": box(0, -30, 90, -16),
    }
    return {title: add(campaign, title, shape) for title, shape in shapes.items()}


@pytest.mark.parametrize(
    ("record", "title"),
    [
        pytest.param(camera(68, -10, 0), "Hall", id="beside the hall, nearer other middles"),
        pytest.param(camera(86, -10, 0), "Shop", id="before the shop"),
        pytest.param(camera(68, -6, 180), "Bank", id="facing across the street"),
        pytest.param(camera(40, 3, 180), "Bank", id="a fix that strayed indoors"),
        pytest.param(camera(65, 40, 180), "Shed", id="the shed hides the hall"),
        pytest.param(camera(20, 35), "Hall", id="no compass"),
        pytest.param(camera(85, 8, 270, pitch_deg=-90, is_aerial=True), "Shop", id="from above"),
        pytest.param(
            camera(30, -50, 0, pitch_deg=-45, height_m=58), "Hall", id="over the bank's roof"
        ),
        pytest.param(camera(40, -170, 0), "Bank", id="the radius counts from the shape"),
        pytest.param(camera(260, 8, 270), None, id="beyond the radius"),
    ],
)
def test_footprints_and_the_field_of_view_decide(campaign, street, record, title):
    assert title_for(campaign, record) == title


def test_points_lines_and_stations_compete_with_footprints(campaign, street):
    add(campaign, "Fountain", at=(20, -5))
    add(campaign, "Well", at=(45, 17))
    add(campaign, "Levee", line((120, -500), (120, 0), (130, 60)))
    for title, heading_deg in (("Upstream", 0), ("Downstream", 180)):
        lat, lon = PLANE.point(105, 30)
        add(campaign, title, station={"lat": lat, "lon": lon, "heading_deg": heading_deg})
    seen = [(10, -5, 90), (45, -12, 0), (135, -480, 270), (106, 31, 170), (104, 28, 10)]
    titles = [title_for(campaign, camera(*each)) for each in seen]
    assert titles == ["Fountain", "Hall", "Levee", "Downstream", "Upstream"]


def test_a_guided_photo_stays_with_its_wall_unless_the_camera_turned_away(campaign, street):
    random, shop = Random(0), street["Shop"]
    for _ in range(20):
        heading_deg = random.choice([None, random.gauss(0, 15) % 360])
        record = camera(random.gauss(85, 5), random.gauss(-10, 5), heading_deg)
        assert title_for(campaign, record, shop) == "Shop"
    assert title_for(campaign, camera(84, -10, 180), shop) == "Bank"


def test_a_volunteers_own_choice_is_honoured_within_reach(campaign, street, volunteer):
    choice = {"task": str(street["Shed"].pk), "chosen": True}
    photo = shoot_from(volunteer, campaign, 10, -8, 180, **choice)
    add(campaign, "Kiosk", box(8, -15, 12, -12))
    assert Photo.objects.get(pk=photo.pk).task == street["Shed"]
    assert shoot_from(volunteer, campaign, 10, -901, 0, **choice).task is None


def test_a_volunteer_moves_their_photo_until_the_team_places_it(api, campaign, street, volunteer):
    photo, far = shoot_from(volunteer, campaign, 40, -8, 0), add(campaign, "Far", at=(0, 900))

    def choose(task):
        body = {"task": task and task.pk}
        return volunteer.put(f"/api/v1/photos/{photo.pk}/target/", body, format="json")

    assert [choose(street["Shop"]).json()["task"] for _ in "12"] == [str(street["Shop"].pk)] * 2
    assert choose(far).status_code == 422
    (row,) = api.get(api_url(campaign, f"tray/?task={street['Shop'].pk}")).json()["results"]
    assert row["placement"] == "Chosen by the volunteer"
    assert choose(None).json()["task"] == str(street["Hall"].pk)
    post(api, campaign, "assignments/", ids=[str(photo.pk)], task=str(street["Bank"].pk))
    assert choose(street["Shop"]).status_code == 409


def test_a_new_footprint_takes_its_photos_and_costs_the_others_nothing(
    campaign, street, volunteer, monkeypatch
):
    photo = shoot_from(volunteer, campaign, 20, 45, 180)
    add(campaign, "Barn", box(10, 20, 30, 30))
    assert Photo.objects.get(pk=photo.pk).task.title == "Barn"
    monkeypatch.delattr(sightlines.Street, "look")
    add(campaign, "Mill", box(10, 140, 30, 150))


def test_a_site_hides_nothing_and_takes_only_the_photos_of_its_grounds(campaign):
    add(campaign, "Campus", box(-150, -150, 150, 150))
    add(campaign, "Library", box(-10, -8, 10, 8))
    add(campaign, "Gym", box(50, -8, 80, 8))
    add(campaign, "Statue", at=(-90, 90))
    seen = [
        (camera(0, -30, 0), "Library"),
        (camera(30, 0, 90), "Gym"),
        (camera(30, 0, 270), "Library"),
        (camera(0, -25), "Library"),
        (camera(-90, 75, 0), "Statue"),
        (camera(65, 0, 0, pitch_deg=-90, is_aerial=True), "Gym"),
        (camera(0, -100, 180), "Campus"),
        (camera(0, -175, 0), "Campus"),
    ]
    assert [title_for(campaign, record) for record, _ in seen] == [title for _, title in seen]
