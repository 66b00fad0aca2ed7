"""Walls, keep-out areas, the uploaded map and stations, with signal and without."""

import re

from playwright.sync_api import expect

from harness.chromium import serious_faults
from harness.emulation import TARGET, link_through, publish, rows_of
from harness.live import settled, wait_for
from harness.photo_files import photo_bytes, textured_image
from selection.geo import destination
from selection.metadata.view import true_heading
from tests.support.basemaps import add_town_to
from tests.support.shapes import PLANE, box
from tests.tasks_app.volunteer.fixtures import *  # noqa: F403

ONLY_THE_NORTH_WALL = [1, 2, 3]
KEPT_BYTES = """async () => {
    const cache = await caches.open((await caches.keys()).find((name) => name.startsWith("map:")));
    const tiles = await Promise.all((await cache.matchAll()).map((tile) => tile.blob()));
    return tiles.reduce((sum, tile) => sum + tile.size, 0);
}"""


def test_the_way_the_warning_and_the_choice_of_target_need_no_signal(phone, requester, wire):
    campaign, page = requester.post("/api/v1/campaigns/", json={"title": "Mill"}).json(), phone.page
    hall = {"title": "the hall", "shape": box(-30, -10, 30, 10), "sides_off": ONLY_THE_NORTH_WALL}
    publish(requester, campaign=campaign["id"], **hall)
    barn = {"campaign": campaign["id"], "title": "the barn", "shape": box(-400, -10, -380, 10)}
    barn = requester.post("/api/v1/tasks/", json=barn).raise_for_status().json()
    area = {"label": "Gas <i>leak</i>", "shape": box(50, -60, 90, -20)}
    requester.post(f"/api/v1/campaigns/{campaign['id']}/keep-out/", json=area).raise_for_status()
    phone.stand_at(PLANE.point(-5, -20))
    phone.start(link_through(wire.url, campaign))
    expect(phone.instruction).to_have_text(
        re.compile(r"Walk \d+ m and face the north wall of the hall")
    )
    expect(page.locator("#map .sector.not_needed")).to_have_count(3)
    expect(page.locator("#app")).to_have_attribute("data-offline-ready", "yes")

    wire.cut_at = 0
    page.reload()
    expect(phone.instruction).to_contain_text("north wall")
    expect(page.locator("#map .way")).to_have_attribute("d", re.compile("L.*L"))
    arrow = page.locator(".guide .arrow").get_attribute("style")
    assert 260 < float(re.search(r"rotate\((.*)deg", arrow)[1]) < 310  # West, not through the hall.
    warning = page.locator(".dock .keep-out-warning")
    expect(warning).to_be_empty()
    phone.stand_at(PLANE.point(42, -30))
    expect(warning).to_have_text("Keep-out area 8 m away · Gas <i>leak</i>")
    phone.stand_at(PLANE.point(60, -30))
    expect(warning).to_contain_text("You are in a keep-out area")
    expect(page.locator("#map .keep-out")).to_have_count(1)
    assert serious_faults(page) == []

    phone.stand_at(PLANE.point(-60, 0))
    page.click("#choose-target")
    page.locator("#target-list button", has_text="the barn").click()
    expect(phone.instruction).to_contain_text("face the east wall of the barn")
    phone.photograph(textured_image())
    wire.cut_at = None
    page.evaluate("dispatchEvent(new Event('online'))")
    wait_for(lambda: page.evaluate("true") and rows_of(requester, barn))

    page.click("[data-show=photos]")
    expect(phone.cards).to_contain_text("the barn")
    phone.cards.locator(".open").click()
    page.click("[data-part=move]")
    page.locator("#target-list button", has_text="the hall").click()
    expect(page.locator("[data-part=target-title]")).to_have_text("the hall")
    assert rows_of(requester, barn) == []


def test_the_uploaded_map_still_shows_with_no_signal(phone, server, requester, wire, tmp_path):
    centre, page = (-41.3, 174.8), phone.page
    add_town_to(server, tmp_path, centre)
    task = publish(requester, lat=centre[0], lon=centre[1])
    phone.stand_at(destination(centre, 0, 30))
    phone.start(link_through(wire.url, task))
    expect(page.locator("#app")).to_have_attribute("data-map-kept", re.compile("^[1-9]"))
    expect(page.locator("#map-kept")).to_contain_text("MB of the map is kept")

    wire.cut_at = 0
    phone.devtools.send("Network.clearBrowserCache")
    phone.stand_at(destination(centre, 200, 120))  # Somewhere that the page has not shown yet.
    page.reload()
    expect(phone.instruction).to_contain_text("Walk")
    page.wait_for_function(
        """() => {
            const tiles = [...document.querySelectorAll("#map .leaflet-tile")];
            const isDrawn = (tile) => tile.querySelector("img[src^='/basemaps/']")?.naturalWidth;
            return tiles.length > 1 && tiles.every(isDrawn);
        }"""
    )
    expect(page.locator("#map .tile-notice")).to_have_count(0)
    page.select_option("#map .basemap-switch select", label="Online map")
    expect(page.locator("#map img[src^='/basemaps/']")).to_have_count(0)

    wire.cut_at = None
    room = page.evaluate(KEPT_BYTES) // 2
    listed = requester.get(f"/api/v1/tasks/{task['id']}/basemap/").json()
    page.context.route("**/basemap/", lambda call: call.fulfill(json=listed | {"max_bytes": room}))
    page.reload()
    expect(page.locator("#app")).to_have_attribute("data-map-kept", re.compile("^[1-9]"))
    assert 0 < page.evaluate(KEPT_BYTES) <= room


def test_a_station_leads_to_its_post_and_shows_its_reference_with_no_signal(phone, requester, wire):
    station, page = {"lat": TARGET[0], "lon": TARGET[1], "heading_deg": 90}, phone.page
    task = publish(requester, title="the beach", station=station)
    earlier = photo_bytes(3, lat=TARGET[0], lon=TARGET[1], heading_deg=90)
    api_url = f"/api/v1/tasks/{task['id']}/"
    photo = requester.post(f"{api_url}photos/", files={"file": earlier}).json()
    settled(requester, task["id"])
    decision = {"ids": [photo["id"]], "is_reference": True}
    requester.post(f"{api_url}decisions/", json=decision).raise_for_status()
    requester.patch(f"/api/v1/photos/{photo['id']}/blur/", json={"is_checked": True})

    phone.stand_at(destination(TARGET, 200, 40))
    phone.hold(0)
    phone.start(link_through(wire.url, task))
    expect(phone.instruction).to_have_text("Walk 40 m to the photo spot for the beach")
    expect(page.locator("#app")).to_have_attribute("data-offline-ready", "yes")
    expect(page.locator("#reference")).to_have_attribute("src", re.compile("blob:"))

    wire.cut_at = 0
    page.reload()
    phone.stand_at(destination(TARGET, 90, 2))
    expect(phone.instruction).to_have_text("Turn right to face east")
    phone.hold(90 - true_heading(0, TARGET, None))
    expect(phone.instruction).to_have_text("Stand here, face east and take the photo")
    phone.open_camera(textured_image(3))
    expect(page.locator("#reference")).to_be_visible()
    page.wait_for_function("() => document.getElementById('reference').naturalWidth > 0")
    page.fill("#reference-strength", "0.2")
    expect(page.locator("#reference")).to_have_css("opacity", "0.2")
    assert serious_faults(page) == []
    phone.shoot()
