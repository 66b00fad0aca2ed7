"""Guidance among footprints, lines, stations and keep-out areas, on simulated streets."""

import math
from random import Random

import pytest
import shapely

from harness.photo_files import photo_bytes
from selection.geo import turn_deg
from selection.plane import bearing_deg
from selection.shapes import Shape
from selection.sides import sides_of
from selection.structure import Gap, GapKind, Structure
from tasks_app.models import Campaign, SectorClaim, SectorReport, Task
from tasks_app.services.guiding import guidance, terrain
from tasks_app.services.reconstruction import sets
from tests.support.basemaps import add_town
from tests.support.shapes import PLANE, box, line, polygon
from tests.support.web import api_url, upload, volunteer_in
from tests.tasks_app.campaigns.builders import import_list, post
from tests.tasks_app.campaigns.test_import import geojson
from tests.tasks_app.campaigns.test_sorting_shapes import add
from tests.tasks_app.volunteer.test_guidance import ask, cover


@pytest.fixture
def campaign(owner):
    return Campaign.objects.create(owner=owner, title="Old town")


def ask_at(client, scope, x, y, **more):
    return ask(client, scope, PLANE.point(x, y), **more)


def xy(place):
    return PLANE.xy(place["lat"], place["lon"])


def drawn(*shapes):
    return shapely.union_all([Shape.stored(each).on(PLANE) for each in shapes])


def walked(stop):
    return shapely.LineString([xy(each) for each in stop["way"]])


def import_shapes(api, campaign, shapes):
    features = ({"geometry": each, "properties": {"id": at}} for at, each in enumerate(shapes))
    assert import_list(api, campaign, geojson(*features)).status_code == 200


def test_a_wall_fits_the_frame_from_its_spot(campaign):
    hall = add(campaign, "Hall", box(0, 0, 40, 10))
    route = ask_at(volunteer_in(campaign), campaign, 20, -50)["route"]
    assert (route[0]["name"], len(route)) == ("south wall", 4)
    sides = sides_of(hall.spec())
    for stop in route:
        wall, eye = sides[stop["sector"]], sides.plane.xy(stop["lat"], stop["lon"])
        turns = [
            turn_deg(bearing_deg(eye, end), stop["heading_deg"]) for end in (wall.start, wall.end)
        ]
        assert stop["fits"] and 15 < min(turns) <= max(turns) < 30


def test_an_alley_has_a_spot_though_the_wall_cannot_fit(campaign):
    hall, _ = add(campaign, "Hall", box(0, 0, 40, 10)), add(campaign, "Wall", box(-40, -9, 80, -3))
    stop = ask_at(volunteer_in(campaign), campaign, 20, -1, task=hall.pk)["route"][0]
    assert (stop["name"], stop["fits"]) == ("south wall", False)
    assert -3 < xy(stop)[1] < -1


def test_a_line_is_photographed_from_either_hand_within_its_limits(campaign):
    add(campaign, "Levee", line((0, 0), (40, 0)), min_distance_m=45)
    route = ask_at(volunteer_in(campaign), campaign, 20, 60)["route"]
    assert [(each["kind"], round(xy(each)[1])) for each in route] == [
        ("stretch", 45),
        ("stretch", -45),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_no_spot_or_way_enters_a_footprint_or_a_keep_out_area(api, campaign, seed):
    random = Random(seed)
    corners = [(12 * x + 5 * (x // 3), 22 * y) for x in range(6) for y in range(3)]
    houses = [box(x, y, x + 12, y + random.uniform(8, 17)) for x, y in corners]
    import_shapes(api, campaign, houses)
    add(campaign, "Fountain", at=(38, 20))
    x, y = random.uniform(0, 60), random.uniform(0, 50)
    area = polygon([(x, y), (x + 30, y + 5), (x + 10, y + 25)])
    post(api, campaign, "keep-out/", shape=area)
    forbidden = drawn(area, *houses)
    for task in random.sample(list(campaign.tasks.order_by("title")), 4):
        start = random.uniform(-10, 90), random.uniform(-10, 70)
        answer = ask_at(volunteer_in(campaign), campaign, *start, task=task.pk)
        assert answer["route"] and [each["shape"] for each in answer["keep_out"]] == [area]
        for stop in answer["route"]:
            assert not forbidden.intersects(walked(stop))
            assert math.dist(xy(stop["way"][-1]), xy(stop)) < 0.05


def test_an_uploaded_maps_buildings_are_in_the_way_though_they_are_no_tasks(campaign, tmp_path):
    """The map has the hall, a metre off, and a house against its east wall."""
    add_town(tmp_path, PLANE.origin)
    add(campaign, "Hall", box(-20, -9, 20, 11))
    route = ask_at(volunteer_in(campaign), campaign, 40, 0)["route"]
    assert sorted(each["name"] for each in route) == ["north wall", "south wall", "west wall"]
    house, row = box(21, -9, 31, 9), box(-29, -49, -9, -33)
    assert not any(drawn(house, row).intersects(walked(each)) for each in route)


def test_the_way_goes_round_a_long_keep_out_area(api, campaign):
    mill = add(campaign, "Mill", box(0, 40, 10, 50))
    post(api, mill, "keep-out/", shape=box(-900, 0, 600, 10))
    stop = ask_at(volunteer_in(mill), mill, 5, -20)["route"][0]
    assert 1150 < stop["way_m"] < 1300 and 600 < walked(stop).bounds[2] < 605


def test_a_long_way_through_a_town_has_only_its_first_stage(api, campaign, monkeypatch):
    monkeypatch.setattr(terrain, "USUAL_FOOTPRINTS", 3)
    houses = [box(40 * at, -10, 40 * at + 20, 10) for at in range(12)]
    import_shapes(api, campaign, houses)
    last = campaign.tasks.get(reference="11")
    stop = ask_at(volunteer_in(campaign), campaign, -10, 0, task=last.pk)["route"][0]
    assert stop["way_m"] > 400 and 50 < walked(stop).length < 150
    assert not drawn(*houses).intersects(walked(stop))


def test_a_closed_court_is_asked_only_of_someone_who_is_in_it(api, campaign):
    wings = [box(0, 0, 80, 10), box(0, 70, 80, 80), box(0, 10, 10, 70), box(70, 10, 80, 70)]
    import_shapes(api, campaign, wings)
    for task, states in zip(
        campaign.tasks.order_by("reference"), ["mccc", "ccmc", "cccc", "cccc"], strict=True
    ):
        cover(task, states)
    assert ask_at(volunteer_in(campaign), campaign, 40, -10)["status"] == "unreachable"
    assert ask_at(volunteer_in(campaign), campaign, 40, 30)["route"][0]["name"] == "north wall"


def test_tasks_behind_a_cordon_are_not_looked_at_again_until_it_goes(api, campaign, monkeypatch):
    import_shapes(api, campaign, [box(10 * at, 0, 10 * at + 10, 10) for at in range(30)])
    area = post(api, campaign, "keep-out/", shape=box(-200, -200, 500, 200)).json()
    client, seen, needs_of = volunteer_in(campaign), [], guidance.needs_of
    assert ask_at(client, campaign, 0, -250)["status"] == "unreachable"
    monkeypatch.setattr(
        guidance, "needs_of", lambda *given: seen.extend(given[0]) or needs_of(*given)
    )
    assert (ask_at(client, campaign, 0, -250)["status"], len(seen)) == ("unreachable", 16)
    api.delete(api_url(campaign, f"keep-out/{area['id']}/"))
    assert ask_at(client, campaign, 0, -250)["status"] == "go"


def test_a_wall_that_three_people_cannot_get_to_is_given_up(campaign):
    shape = polygon([(0, 0), (30, 0), (30, 10), (15, 10), (15, 20), (0, 20)])
    task = add(campaign, "School", shape)
    first, second = (each.sector for each in sides_of(task.spec()) if each.bearing_deg % 359 < 1)
    report = [{"task": task.pk, "sector": second, "bearing_deg": 0}]
    for _ in range(3):
        ask_at(volunteer_in(campaign), campaign, 0, 40, unreachable=report)
    assert set(SectorReport.objects.values_list("sector", flat=True)) == {second}
    SectorClaim.objects.all().delete()
    offered = {each["sector"] for each in ask_at(volunteer_in(campaign), campaign, 0, 40)["route"]}
    assert first in offered and second not in offered


def test_a_station_leads_to_its_post_and_never_away(campaign):
    lat, lon = PLANE.point(0, 0)
    task = add(campaign, "Dune", station={"lat": lat, "lon": lon, "heading_deg": 200})
    add(campaign, "Hut", box(-10, 20, 10, 30))
    for _ in range(2):  # The second comes while the first one's claim holds.
        stop = ask_at(volunteer_in(campaign), campaign, 1, 2)["route"][0]
        assert (stop["lat"], stop["lon"], stop["heading_deg"]) == (lat, lon, 200)
    cover(task, "c")
    answer = ask_at(volunteer_in(task), task, 0, 50)
    assert answer["status"] == "complete" and len(answer["route"][0]["way"]) > 2
    assert ask(volunteer_in(task), task, None)["route"] == []


def test_the_targets_around_come_with_their_shapes_nearest_first(campaign):
    hall, _ = add(campaign, "Hall", box(0, 0, 80, 15)), add(campaign, "Shop", box(80, 0, 90, 15))
    around = ask_at(volunteer_in(campaign), campaign, 70, -5, around=True)["around"]
    assert [(each["title"], round(each["distance_m"])) for each in around] == [
        ("Hall", 5),
        ("Shop", 11),
    ]
    assert around[0]["shape"] == Task.objects.get(pk=hall.pk).shape


def test_a_gap_in_a_3d_model_is_claimed_skipped_and_awaited_like_a_side(api, campaign):
    task = add(campaign, "Statue", at=(0, 0), purpose="3d-model")
    cover(task, "cccccccc")
    gap = Gap(GapKind.SPLIT, ("a", "b"), *PLANE.point(0, -20), heading_deg=0)
    sets.save(task.pk, Structure(gaps=[gap]))
    post(api, campaign, "keep-out/", shape=box(-20, -40, 1, -10))
    first, second = volunteer_in(campaign), volunteer_in(campaign)
    walking = ask_at(first, campaign, 30, -30)
    assert walking["note"] == "The 3D model needs a photo from this spot"
    (stop,) = walking["route"]
    assert stop["kind"] == "gap" and 3 < xy(stop)[0] < 5 and turn_deg(stop["heading_deg"], 0) < 15
    assert SectorClaim.objects.get().sector == stop["sector"]
    with_no_spot = ask(second, campaign, None)
    assert with_no_spot["message"] == "Photograph Statue from the south"
    assert with_no_spot["note"] == ""
    side = [{name: stop[name] for name in ("task", "sector", "bearing_deg")}]
    assert ask_at(second, campaign, 30, -30, unreachable=side)["status"] == "unreachable"
    assert api.get(api_url(task, "results/")).json()["unreachable"] == []
    assert ask_at(second, campaign, 30, -30, reachable=side)["status"] == "go"
    upload(first, task, photo_bytes(1, lat=stop["lat"], lon=stop["lon"], heading_deg=0))
    assert ask_at(first, campaign, 4, -20)["status"] == "checking"


@pytest.mark.parametrize("is_point", [False, True])
def test_a_site_is_walked_on_to_reach_the_task_inside_it(api, campaign, is_point):
    house = box(-6, -6, 6, 6)
    point = {"type": "Point", "coordinates": PLANE.point(0, 0)[::-1]}
    import_shapes(api, campaign, [box(-200, -200, 200, 200), point if is_point else house])
    inner, phone = campaign.tasks.get(reference="1"), volunteer_in(campaign)
    for place in ((0, -40), (0, -260)):
        stop = ask_at(phone, campaign, *place, task=str(inner.pk))["route"][0]
        assert stop["task"] == str(inner.pk)
        assert math.dist(xy(stop["way"][0]), place) < 1
        assert not walked(stop).intersects(drawn(house))
