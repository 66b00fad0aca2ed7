from harness.photo_files import photo_bytes
from tasks_app.models import Task
from tasks_app.services import tasks
from tasks_app.services.results import coverage, tallies
from tests.support.shapes import PLANE, box, line
from tests.support.web import api_url, run_jobs, upload, volunteer_in
from tests.tasks_app.volunteer.test_guidance import ask


def house(campaign, west):
    shape = box(west, 0, west + 8, 12)
    return tasks.publish(owner=campaign.owner, campaign=campaign, title="House", shape=shape)


def states(api, task):
    return [side["state"] for side in api.get(api_url(task, "coverage/")).json()["sectors"]]


def party_walls():
    return list(Task.objects.order_by("lon").values_list("party_walls", flat=True))


def test_party_walls_follow_the_neighbours(api, campaign):
    first, middle, last = (house(campaign, west) for west in (0, 8, 16))
    assert party_walls() == [[1], [1, 3], [3]]
    found = api.get(api_url(middle, "coverage/")).json()
    assert (found["kind"], found["summary"]) == ("wall", "2 sides still missing")
    assert [(side["full_name"], side["why_not_needed"]) for side in found["sectors"][:2]] == [
        ("north wall", None),
        ("east wall", "party_wall"),
    ]

    api.patch(api_url(last), {"shape": box(500, 0, 508, 12)}, format="json")
    assert party_walls() == [[1], [3], []]
    left = api.patch(api_url(first), {"campaign": None}, format="json").json()
    assert (left["party_walls"], party_walls()) == ([], [[], [], []])
    api.patch(api_url(first), {"campaign": str(campaign.pk)}, format="json")
    assert states(api, middle) == ["missing", "missing", "missing", "not_needed"]
    api.delete(api_url(first))
    assert party_walls() == [[], []]


def test_a_corner_shot_counts_for_both_walls_in_its_period(api, owner):
    hall = tasks.publish(owner=owner, title="Hall", shape=box(0, 0, 20, 20), purpose="time-series")
    lat, lon = PLANE.point(40, 40)
    upload(api, hall, photo_bytes(lat=lat, lon=lon, heading_deg=225))
    hall.photos.update(is_pinned=True)
    run_jobs()
    shown = hall.photos.get()
    assert {shown.sector, *shown.other_sectors} == {0, 1}
    assert coverage.of_periods(hall, [shown.period])[shown.period].sides_covered == 2


def test_any_side_of_a_point_can_be_switched_off_and_on(api, task):
    for sector in (1, 0, 1):
        assert api.put(api_url(task, f"sides-off/{sector}/")).status_code == 204
    assert "no side 8" in api.put(api_url(task, "sides-off/8/")).content.decode()
    run_jobs()
    assert states(api, task)[:3] == ["not_needed", "not_needed", "missing"]
    narrower = api.patch(api_url(task), {"angle_interval_deg": 30}, format="json").json()
    assert narrower["sides_off"] == [0, 1, 2]
    api.delete(api_url(task, "sides-off/1/"))
    assert states(api, task)[:3] == ["not_needed", "missing", "not_needed"]
    api.patch(api_url(task), {"sides_off": []}, format="json")
    assert set(states(api, task)) == {"missing"}


def test_the_layout_of_a_line_is_drawn_before_it_is_published(api):
    found = api.post("/api/v1/layout/", {"shape": line((0, 0), (80, 0))}, format="json").json()
    assert (found["kind"], len(found["sectors"])) == ("stretch", 4)
    north = found["sectors"][0]
    assert [round(PLANE.xy(*end)[0]) for end in north["edge"]] == [0, 40]
    assert min(PLANE.xy(*corner)[1] for corner in north["outline"]) > -0.1


def test_a_party_wall_is_switched_on_once_its_neighbour_has_fallen(api, campaign):
    standing, _fallen = (house(campaign, west) for west in (0, 8))
    for _ in range(2):
        assert api.delete(api_url(standing, "sides-off/1/")).status_code == 204
    house(campaign, 100)
    api.patch(api_url(standing), {"shape": box(-1, 0, 8, 12)}, format="json")
    assert party_walls() == [[], [3], []]

    lat, lon = PLANE.point(24, 6)
    upload(api, standing, photo_bytes(lat=lat, lon=lon, heading_deg=270, height_m=1.5))
    standing.photos.update(is_pinned=True)
    run_jobs()
    assert states(api, standing) == ["missing", "covered", "missing", "missing"]
    api.put(api_url(standing, "sides-off/1/"))
    assert party_walls()[0] == [1]
    api.delete(api_url(standing, "sides-off/1/"))
    assert states(api, standing)[1] != "not_needed"


def test_a_task_that_needs_no_side_is_counted_apart_everywhere(api, campaign):
    _, middle, _ = (house(campaign, west) for west in (0, 8, 16))
    api.patch(api_url(middle), {"sides_off": [0, 2]}, format="json")
    board = api.get(api_url(campaign, "progress/")).json()
    words = "0 of 3 tasks covered; 1 needs no side"
    assert (board["totals"]["summary"], board["totals"]["empty"]) == (words, 2)
    assert sorted(each["progress"] for each in board["tasks"]) == ["empty", "empty", "not_needed"]
    assert tallies.of_campaigns([campaign])[campaign.pk].summary == words
    assert b",not_needed," in api.get(api_url(campaign, "export/tasks-csv/")).getvalue()


def test_a_volunteer_is_led_to_a_bared_wall_but_not_onto_the_ruin(api, campaign):
    standing, _fallen = (house(campaign, west) for west in (0, 8))
    api.patch(api_url(standing), {"sides_off": [0, 2, 3]}, format="json")
    api.delete(api_url(standing, "sides-off/1/"))
    (stop,) = ask(volunteer_in(standing), standing, PLANE.point(30, 30))["route"]
    x, y = PLANE.xy(stop["lat"], stop["lon"])
    assert x > 16 or (x > 8 and not 0 <= y <= 12)
