"""Drawing on an uploaded map with no internet, and switching between backgrounds."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from harness.chromium import DESKTOP, PHONE, serious_faults
from harness.live import serving, sign_in
from tasks_app.services.basemaps import grid
from tests.support.basemaps import TOWN, search_stub, town_file

TILE = '.leaflet-tile-loaded img[src^="/basemaps/"]'
NARROW = PHONE | {"viewport": {"width": 360, "height": 740}}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A server of its own, since a basemap changes every map on it."""
    folder = tmp_path_factory.mktemp("drawing")
    with search_stub() as search, serving(folder, PLACE_SEARCH_URL=search.url) as server:
        server.api = server.new_user("mapper", admin=True)
        server.town = town_file(folder / "Simulated town.pmtiles")
        yield server


def cut_off(site, new_page, device):
    """A signed-in page that reaches nothing but the site, which has the town's map."""
    page = new_page(device)
    page.route(lambda url: not url.startswith(site.url), lambda route: route.abort())
    sign_in(page, site, "mapper")
    page.goto(f"{site.url}/admin/tasks_app/basemap/upload/")
    page.set_input_files("[name=file]", site.town)
    page.get_by_role("button", name="Upload").click()
    expect(page.locator(".success")).to_contain_text("Simulated town")
    return page


def spot(page, right=0, down=0):
    page.locator("#map").scroll_into_view_if_needed()
    box = page.locator("#map").bounding_box()
    return box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down


def publish(site, page, button="Publish task"):
    page.get_by_role("button", name=button).click()
    page.wait_for_url(re.compile(r"/tasks/[\w-]{36}/(invite/)?$"))
    return site.api.get(f"/api/v1/tasks/{page.url.split('/')[4]}/").json()


def test_a_building_is_clicked_reshaped_and_fenced_off_with_no_internet(site, new_page):
    page = cut_off(site, new_page, DESKTOP)
    page.goto(f"{site.url}/tasks/new/")
    expect(page.locator(TILE).first).to_be_visible()
    page.fill("[name=q]", "town")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Simulated town <b>").click()
    page.mouse.click(*spot(page))
    expect(page.locator("#place-note")).to_have_text("4 walls to cover.")
    assert serious_faults(page) == []
    task = publish(site, page)
    assert (task["title"], len(task["shape"]["coordinates"][0])) == ("Town hall", 5)
    assert (task["lat"], task["lon"]) == pytest.approx(TOWN, abs=1e-5)

    page.goto(f"{site.url}/tasks/{task['id']}/edit/")
    expect(page.locator("#place-note")).to_have_text("4 walls to cover.")
    page.locator(".leaflet-editing-icon").first.hover()
    page.mouse.down()
    page.mouse.move(*spot(page), steps=3)
    page.mouse.up()
    expect(page.locator("#place-note")).to_have_text("3 walls to cover.")
    assert publish(site, page, "Save")["shape"] != task["shape"]

    page.goto(f"{site.url}/tasks/{task['id']}/keep-out/")
    page.get_by_role("button", name="Draw an area").click()
    for corner in ((60, 60), (200, 60), (200, 200)):
        page.mouse.click(*spot(page, *corner))
    page.context.set_offline(True)
    page.get_by_role("button", name="Finish").click()
    expect(page.locator("#problem")).to_contain_text("An area is not saved.")
    page.context.set_offline(False)
    page.get_by_label("The area's name").fill("Unstable wall")
    page.keyboard.press("Tab")
    expect(page.locator("#retry")).to_be_hidden()
    areas = f"/api/v1/tasks/{task['id']}/keep-out/"
    assert [each["label"] for each in site.api.get(areas).json()] == ["Unstable wall"]
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("There are none yet.")).to_be_visible()
    assert site.api.get(areas).json() == []


def test_a_line_and_a_station_are_drawn_by_touch(site, new_page):
    page = cut_off(site, new_page, NARROW)
    site.api.post("/api/v1/tasks/", json={"title": "Earlier", "lat": TOWN[0], "lon": TOWN[1]})
    page.goto(f"{site.url}/tasks/new/")
    page.fill("[name=title]", "Levee")
    page.get_by_label("Line", exact=True).tap()
    for corner in ((-90, 0), (0, 0), (40, 90), (90, -60)):
        page.touchscreen.tap(*spot(page, *corner))
    page.get_by_role("button", name="Undo").tap()
    page.get_by_role("button", name="Finish").tap()
    page.locator(".leaflet-editing-icon").nth(1).tap()
    expect(page.locator(".leaflet-editing-icon")).to_have_count(3)
    line = page.input_value("[name=shape]")
    touch = page.context.new_cdp_session(page)
    for kind, down in (("touchStart", 0), ("touchMove", -20), ("touchMove", -50)):
        x, y = spot(page, -90, down)
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("[name=shape]")).not_to_have_value(line)
    first, _ = publish(site, page)["shape"]["coordinates"]
    assert first[1] > TOWN[0]

    # As on a phone with no signal, which kept only the coarser tiles.
    page.route(re.compile(r"/basemaps/[\w-]+/(1[4-9]|2\d)/"), lambda route: route.abort())
    page.goto(f"{site.url}/tasks/new/")
    expect(page.locator(f'{TILE}[src*="/13/"]').first).to_be_visible()
    page.fill("[name=title]", "Post")
    page.get_by_label("Station").tap()
    page.touchscreen.tap(*spot(page))
    page.touchscreen.tap(*spot(page, 100))
    expect(page.locator("#place-note")).to_have_text("One view, from this spot.")
    task = publish(site, page)
    assert task["station"]["heading_deg"] == pytest.approx(90, abs=1)
    assert task["purpose"] == "time-series"


def test_outside_layers_are_chosen_remembered_lined_up_and_fallen_back_from(site, new_page):
    page = new_page()
    sign_in(page, site, "mapper")
    stub = httpx.URL(site.env["TILE_URL"]).port
    # Under another name for the same stub, so that the policy has to follow.
    for name, kind, url in (
        ("China", "xyz", f"http://localhost:{stub}/china/{{z}}/{{x}}/{{y}}"),
        ("Flood", "wms", f"http://localhost:{stub}/wms?layers=after"),
    ):
        page.goto(f"{site.url}/admin/tasks_app/basemap/add/")
        page.select_option("[name=kind]", kind)
        page.fill("[name=name]", name)
        page.fill("[name=url]", url)
        page.set_checked("[name=is_gcj02]", name == "China")
        page.click("[name=_save]")
    # A pair of positions from the tests of the eviltransform library.
    place, shifted = (31.1774276, 121.5272106), (31.17530398364597, 121.531541859215)
    task = site.api.post("/api/v1/tasks/", json={"title": "Pier", "lat": place[0], "lon": place[1]})
    page.goto(f"{site.url}/tasks/{task.json()['id']}/edit/")
    switch = page.get_by_label("Background map")
    switch.select_option(label="Flood")
    expect(page.locator('.leaflet-tile-loaded[src*="layers=after"]').first).to_be_visible()
    switch.select_option(label="China")
    page.reload()
    expect(page.locator("#place-note")).to_have_text("8 sides to cover.")
    x, y = (each * 2**19 for each in grid.to_world(*shifted))
    piece = page.locator(f'img[src$="/china/19/{int(x)}/{int(y)}"]').first
    expect(piece).to_be_attached()
    tile, target = piece.bounding_box(), page.locator(".target").bounding_box()
    for start, size, share in (("x", "width", x % 1), ("y", "height", y % 1)):
        drawn_at = tile[start] + share * tile[size]
        assert drawn_at == pytest.approx(target[start] + target[size] / 2, abs=3)

    page.route("**/china/**", lambda route: route.abort())
    page.reload()
    expect(page.locator(".tile-notice")).to_be_visible()
    expect(page.locator("img.leaflet-tile-loaded").first).to_be_visible()
