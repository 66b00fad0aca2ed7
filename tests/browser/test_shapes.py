"""A footprint's walls and a station on the results page."""

import pytest
from playwright.sync_api import expect

from harness.chromium import PHONE, serious_faults
from harness.live import sign_in
from harness.photo_files import photo_bytes
from tests.browser.results import send
from tests.support.shapes import PLANE, box


@pytest.fixture(scope="module")
def api(server):
    return server.new_user("surveyor")


def publish(api, **values):
    return api.post("/api/v1/tasks/", json={"title": "House"} | values).raise_for_status().json()


def shot(seed, x, y, **tags):
    lat, lon = PLANE.point(x, y)
    return f"{x}-{y}.jpg", photo_bytes(seed, lat=lat, lon=lon, **tags)


def test_walls_are_switched_off_and_a_photo_post_becomes_a_station(server, api, new_page):
    campaign = api.post("/api/v1/campaigns/", json={"title": "Terrace"}).json()["id"]
    attributes = {"items": "<b>2</b>", "listed": True}
    house = publish(api, campaign=campaign, shape=box(0, 0, 15, 15), attributes=attributes)
    publish(api, campaign=campaign, shape=box(-9, 0, 0, 15))
    send(api, house["id"], [shot(1, 35, 35, heading_deg=225)])
    page = new_page(PHONE)
    sign_in(page, server, "surveyor")
    page.goto(f"{server.url}/tasks/{house['id']}/")
    summary, walls = page.locator("#summary"), page.locator("#ring polygon")
    expect(summary).to_have_text("1 side still missing; 2 sides need a better photo")
    expect(page.locator("#strip .caption")).to_contain_text(" wall and ")

    walls.nth(3).click()
    expect(page.locator("#chosen-side")).to_contain_text("West wall Not needed, as a neighbour")
    expect(page.locator("#side-switch")).to_have_text("Switch on")
    walls.nth(2).click()
    page.route("**/sides-off/**", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Switch off").click()
    expect(page.locator("#toast")).to_have_text("No connection, so the side was not changed.")
    page.get_by_role("button", name="Switch off").click()
    expect(summary).to_have_text("2 sides need a better photo")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Switch on").click()
    expect(summary).to_contain_text("1 side still missing")
    page.click(".more summary")
    expect(page.locator(".attributes dd")).to_have_text(["<b>2</b>", "Yes"])

    post = publish(api, lat=PLANE.origin[0], lon=PLANE.origin[1])
    send(api, post["id"], [shot(2, 7, 1), shot(2, -6, 3), shot(2, 0, -8)])
    page.goto(f"{server.url}/tasks/{post['id']}/")
    page.get_by_label("The way that the photos face").select_option("East")
    page.get_by_role("button", name="Make it a station").click()
    expect(summary).to_contain_text("view")
    expect(page.locator("#station-offer")).to_be_hidden()
    expect(page.locator("#strip .tile")).to_have_count(1)
    assert api.get(f"/api/v1/tasks/{post['id']}/").json()["station"]["heading_deg"] == 90
