"""Guidance and capture, with an emulated camera, position and compass."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from PIL import ImageFilter
from playwright.sync_api import expect

from harness.chromium import serious_faults
from harness.emulation import TARGET, Phone, as_file, publish, rows_of
from harness.live import settled, wait_for
from harness.photo_files import photo_bytes
from selection.geo import bearing_and_distance, destination, turn_deg
from selection.metadata.view import true_heading
from selection.sectors import COMPASS_POINTS
from selection.simulation import render_view
from tests.tasks_app.volunteer.fixtures import *  # noqa: F403

WALK = re.compile(r"Walk \d+ m to the ([a-z-]+) side and face the tower")


def side_sent_to(phone):
    expect(phone.instruction).to_have_text(WALK)
    return WALK.match(phone.instruction.inner_text())[1]


def test_a_guided_walk_fills_all_eight_sectors(phone, requester):
    task = publish(requester, standoff_m=45)
    phone.stand_at(destination(TARGET, 45, 85))
    phone.hold(0)
    phone.start(task["join_url"])
    expect(phone.instruction).to_have_text("Walk 40 m to the north-east side and face the tower")
    visited = []
    for _ in range(8):
        visited.append(side := side_sent_to(phone))
        bearing_deg = 45 * COMPASS_POINTS.index(side)
        phone.stand_at(destination(TARGET, bearing_deg, 45))
        phone.hold(bearing_deg + 90)
        expect(phone.instruction).to_have_text("Turn right to face the tower")
        phone.hold(bearing_deg + 180)
        expect(phone.instruction).to_contain_text(f"You are on the {side} side")
        phone.photograph(render_view(bearing_deg))
        expect(phone.cards.first).to_contain_text(f"First photo of the {side} side")
    assert sorted(visited) == sorted(COMPASS_POINTS)
    expect(phone.instruction).to_have_text("Every side is covered. Thank you!")
    expect(phone.page.locator("#map .sector.covered")).to_have_count(8)
    assert sorted(row["sector"] for row in rows_of(requester, task)) == list(range(8))


def test_three_taps_reach_the_shutter_and_a_blurred_photo_is_asked_for_again(phone, requester):
    task = publish(requester, standoff_m=45)
    for bearing_deg in (340, 350, 10, 20):
        lat, lon = destination(TARGET, bearing_deg + 60, 45)
        content = photo_bytes(image=render_view(bearing_deg), lat=lat, lon=lon)
        requester.post(f"/api/v1/tasks/{task['id']}/photos/", files={"file": content})
    phone.stand_at(destination(TARGET, 0, 45))
    phone.start(task["join_url"])
    expect(phone.instruction).to_contain_text("You are on the north side")
    phone.open_camera(render_view(0).filter(ImageFilter.GaussianBlur(6)))
    phone.shoot()
    expect(phone.page.locator("#camera .toast")).to_contain_text(re.compile("Blurred.*again"))
    expect(phone.page.locator("#camera .say")).to_contain_text("You are on the north side")
    assert serious_faults(phone.page) == []


def test_the_shutter_records_heading_place_and_time_however_the_phone_is_held(
    new_page, feed, requester
):
    task, spot = publish(requester), destination(TARGET, 200, 40)
    phone = Phone(new_page, feed, timezone_id="Asia/Kathmandu")
    phone.stand_at(spot, accuracy_m=7)
    phone.hold(180)
    phone.start(task["join_url"])
    holds = [(0, 0, 0), (110, 90, 20), (250, 270, -15)]  # Heading, screen turn and pitch.
    for heading_deg, screen_turn_deg, pitch_deg in holds:
        phone.turn_screen(screen_turn_deg)
        phone.hold(heading_deg, screen_turn_deg, pitch_deg)
        phone.wait_until_facing(true_heading(heading_deg, spot, None))
        phone.photograph(render_view(heading_deg))
    expect(phone.queue).to_have_text("3 photos sent")
    now = datetime.now(UTC)
    for row, (heading_deg, _, pitch_deg) in zip(rows_of(requester, task), holds, strict=True):
        assert turn_deg(row["heading_deg"], true_heading(heading_deg, spot, now)) < 1
        assert row["pitch_deg"] == pytest.approx(pitch_deg, abs=1)
        assert (row["lat"], row["lon"], row["accuracy_m"]) == pytest.approx((*spot, 7))
        assert abs(datetime.fromisoformat(row["taken_at"]) - now) < timedelta(minutes=10)
        assert {row["sources"][name] for name in ("lat", "heading_deg", "taken_at")} == {"browser"}


def test_a_phone_that_has_stood_still_keeps_its_position(phone, requester):
    task, spot = publish(requester), destination(TARGET, 90, 40)
    phone.page.clock.install()
    phone.stand_at(spot)
    phone.start(task["join_url"])
    side_sent_to(phone)
    phone.page.clock.fast_forward("05:00")
    phone.photograph(render_view(90))
    expect(phone.queue).to_have_text("1 photo sent")
    [row] = rows_of(requester, task)
    assert (row["lat"], row["lon"], row["accuracy_m"]) == pytest.approx((*spot, 4))
    assert row["heading_deg"] is None


def test_eight_volunteers_at_one_spot_are_sent_to_eight_sides(new_page, requester):
    task = publish(requester)
    phones = [Phone(new_page, service_workers="block") for _ in range(8)]
    for phone in phones:
        phone.stand_at(destination(TARGET, 10, 90))
        phone.page.goto(task["join_url"])
    for phone in phones:
        phone.page.click("#agree")
    assert sorted(map(side_sent_to, phones)) == sorted(COMPASS_POINTS)


def test_claims_made_at_the_same_moment_do_not_collide(server, requester):
    task = publish(requester, angle_interval_deg=15)
    lat, lon = destination(TARGET, 10, 90)
    joining = {"token": task["join_url"].split("/")[-2]}
    with httpx.Client(base_url=server.url, timeout=60) as client:

        def new_key(_):
            client.cookies.clear()
            return client.post("/api/v1/join/", json=joining).json()["key"]

        def claim(key):
            url, headers = (
                f"/api/v1/tasks/{task['id']}/guidance/",
                {"Authorization": f"Volunteer {key}"},
            )
            answer = client.post(url, json={"lat": lat, "lon": lon}, headers=headers)
            return answer.json()["route"][0]["sector"]

        keys = list(map(new_key, range(24)))
        with ThreadPoolExecutor(24) as crowd:
            assert sorted(crowd.map(claim, keys)) == list(range(24))


def test_a_side_that_cannot_be_reached_gives_way_to_another_even_with_no_signal(phone, requester):
    task = publish(requester, angle_interval_deg=180)
    phone.stand_at(destination(TARGET, 10, 90))
    phone.start(task["join_url"])
    assert side_sent_to(phone) == "north"
    phone.page.context.set_offline(True)
    phone.page.click("#unreachable")
    expect(phone.instruction).to_contain_text("to the south side")
    phone.page.context.set_offline(False)
    phone.page.click("#unreachable")
    expect(phone.instruction).to_contain_text("Only the sides that you can't get to are left")
    phone.page.click("#offer-again")
    assert side_sent_to(phone) == "north"


def test_a_campaigns_link_guides_to_its_nearest_task_and_files_the_photo_there(phone, requester):
    campaign = requester.post("/api/v1/campaigns/", json={"title": "Old town"}).json()
    publish(requester, campaign=campaign["id"], title="the mill", lat=TARGET[0] + 0.01)
    tower = publish(requester, campaign=campaign["id"])
    phone.stand_at(destination(TARGET, 180, 70))
    phone.start(campaign["join_url"])
    assert side_sent_to(phone) == "south"
    phone.photograph(render_view(180))
    expect(phone.cards).to_contain_text("the tower")
    assert len(rows_of(requester, tower)) == 1


def test_the_missing_sides_are_named_while_no_position_comes(phone, requester):
    phone.page.add_init_script("navigator.geolocation.watchPosition = () => 1")
    phone.start(publish(requester, angle_interval_deg=180)["join_url"])
    expect(phone.instruction).to_have_text("Finding your position…")
    note = phone.page.locator("#guide-note")
    expect(note).to_have_text("Photograph the tower from the north / south")


def test_with_every_permission_denied_the_camera_app_and_a_pin_do(new_page, requester):
    task = publish(requester)
    phone = Phone(new_page, permissions=[])
    page = phone.page
    page.on("filechooser", lambda _: None)  # The first tap opens one too, if it is refused soon.
    phone.start(task["join_url"])
    expect(page.locator("#guide-note")).to_contain_text("Location is off")
    page.click("#take-photo")
    expect(page.locator(".dock .toast")).to_contain_text("camera app")
    with page.expect_file_chooser() as asked:
        page.click("#take-photo")
    assert asked.value.element.get_attribute("capture") == "environment"
    asked.value.set_files(as_file("image.jpg", photo_bytes(image=render_view(90))))
    pin_map = page.locator("#pin-map")
    expect(pin_map).to_be_visible()
    box = pin_map.bounding_box()
    pin_map.click(position={"x": box["width"] / 2 + 60, "y": box["height"] / 2})
    page.click("#correction [data-part=face]")
    assert serious_faults(page) == []
    page.click("#correction .primary")
    expect(phone.queue).to_have_text("1 photo sent")
    row = wait_for(lambda: next((each for each in rows_of(requester, task) if each["lat"]), None))
    assert turn_deg(bearing_and_distance(TARGET, (row["lat"], row["lon"]))[0], 90) < 10
    assert turn_deg(row["heading_deg"], 270) < 10
    assert (row["sources"]["lat"], row["sources"]["taken_at"]) == ("typed", "browser")
    assert len(settled(requester, task["id"])["selected"]) == 1
