"""Exploring a task's results and deciding on its photos."""

import re

import pytest
from playwright.sync_api import expect

from harness.chromium import DESKTOP, PHONE, serious_faults
from harness.live import settled, sign_in, wait_for
from harness.photo_files import photo_bytes
from selection.geo import destination
from selection.simulation import simulate_crowd
from tests.browser.results import expect_clusters_on_map, expect_picks, send

MARKUP = "<img src=x onerror=alert(1)>.jpg"
CROWD = simulate_crowd(32, seed=1)


@pytest.fixture(scope="module")
def api(server):
    return server.new_user("explorer")


@pytest.fixture(scope="module")
def task_id(api):
    """A crowd, ten of its shots sent twice, and two photos with no tags."""
    created = api.post("/api/v1/tasks/", json=CROWD.task.to_json() | {"title": "Hall"}).json()
    files = [(shot.name, shot.jpeg) for shot in CROWD.shots]
    files += [(f"again-{shot.name}", shot.jpeg + b"\0") for shot in CROWD.shots[:10]]
    send(api, created["id"], [*files, (MARKUP, photo_bytes(1)), ("bare.jpg", photo_bytes(2))])
    return created["id"]


@pytest.fixture(scope="module")
def cookies(server, api, browser):
    with browser.new_context() as context:
        sign_in(context.new_page(), server, "explorer")
        return context.storage_state()


@pytest.fixture
def open_results(server, api, task_id, cookies, new_page):
    def open_page(query="", device=DESKTOP, **options):
        settled(api, task_id)
        page = new_page(device, storage_state=cookies, **options)
        page.goto(f"{server.url}/tasks/{task_id}/{query}")
        expect(page.locator("#status")).to_have_text("Up to date")
        return page

    return open_page


def photos_of(api, task_id, **filters):
    return api.get(f"/api/v1/tasks/{task_id}/photos/", params=filters).json()["results"]


def test_ring_legend_map_and_grid_are_linked_through_the_url(open_results, api, task_id):
    page = open_results()
    page.locator("#ring polygon").nth(2).press("Enter")
    expect(page).to_have_url(re.compile(r"\?sector=2$"))
    expect(page.locator("#grid .tile")).to_have_count(len(photos_of(api, task_id, sector=2)))
    page.reload()
    expect(page.locator("#filters [name=sector]")).to_have_value("2")
    expect(page.locator("#map .chosen-side")).to_have_count(1)
    page.click("#clear-filters")

    page.click("#legend .chip >> nth=0")
    cluster = page.url.rpartition("=")[2]
    expect(page.locator("#grid .tile")).to_have_count(len(photos_of(api, task_id, cluster=cluster)))
    page.click("#clear-filters")
    page.click("#more-filters")
    page.fill("#filters [name=from]", "2026-03-14T16:00")
    late = photos_of(api, task_id, taken_after="2026-03-14T16:00:00+08:00")
    expect(page.locator("#filter-count")).to_contain_text(f"{len(late)} of")
    page.click("#clear-filters")

    pick = photos_of(api, task_id, outcome="selected")[0]
    page.hover(f"#strip [data-photo='{pick['id']}']")
    expect(page.locator("#map .pin .lit")).to_have_attribute("data-photo", pick["id"])
    spot = page.locator("#map .halo").bounding_box()
    page.mouse.move(spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2)
    expect(page.locator(".photo-card img")).to_be_visible()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#viewer")).to_be_visible()
    assert "sector" not in page.url


def test_the_viewer_shows_a_redundant_photo_beside_its_pick(open_results, api, task_id):
    page = open_results("?outcome=redundant")
    second = page.locator("#grid .tile").nth(1).get_attribute("data-photo")
    page.locator("#grid .tile").first.press("Enter")
    page.keyboard.press("ArrowRight")
    photo = api.get(f"/api/v1/photos/{second}/").json()
    expect(page.locator("#viewer-reason")).to_have_text(photo["reason"])
    expect(page.locator(f".pair image[href*='{second}/large']")).to_have_count(1)
    expect(page.locator(f".pair image[href*='{photo['replaced_by']}/large']")).to_have_count(1)
    assert page.locator(".pair polyline").count() >= 8
    expect(page.locator("#viewer-facts")).to_contain_text("from the file")
    page.reload()
    expect(page.locator("#viewer-title")).to_have_text(photo["file"])
    page.keyboard.press("Escape")
    expect(page).to_have_url(re.compile(r"\?outcome=redundant$"))


def test_bulk_decisions_are_obeyed_and_undone(open_results, api, task_id):
    page = open_results()
    picks = settled(api, task_id)["selected_ids"]
    page.click("#grid .tick >> nth=0")
    page.click("#grid .tick input >> nth=2", modifiers=["Shift"])
    page.locator("#bulk").get_by_role("button", name="Exclude").click()
    expect(page.locator("#toast")).to_contain_text("Excluded 3 photos")
    after = settled(api, task_id)["selected_ids"]
    assert not set(picks[:3]) & set(after)
    expect_picks(page, after)
    page.get_by_role("button", name="Undo").click()
    wait_for(lambda: {photo["decision"] for photo in photos_of(api, task_id)} == {""})


def test_the_budget_slider_selects_again(open_results, api, task_id):
    page = open_results()
    page.locator("#budget").fill("4")
    expect(page.locator("#strip .tile")).to_have_count(4)
    page.click("#budget-auto")
    expect(page.locator("#budget-auto")).to_have_attribute("aria-pressed", "true")
    assert api.get(f"/api/v1/tasks/{task_id}/").json()["budget"] is None
    expect_picks(page, settled(api, task_id)["selected_ids"])
    page.locator("#budget").fill("4")
    for _ in range(4):
        page.locator("#budget").press("ArrowRight")
    wait_for(lambda: api.get(f"/api/v1/tasks/{task_id}/").json()["budget"] == 8)
    expect(page.locator("#strip .tile")).to_have_count(8)


def test_the_review_queue_empties_by_correcting_and_deciding(open_results, api, task_id):
    page = open_results("?tab=review&outcome=needs_review")
    expect(page.locator("#grid .tile")).to_have_count(2)
    page.get_by_role("button", name=MARKUP).click()
    expect(page.locator("#viewer-title")).to_have_text(MARKUP)
    page.keyboard.press("c")
    lat, lon = destination(CROWD.task.target, 90, 400)
    page.fill("#correct [name=lat]", f"{lat:.6f}")
    page.fill("#correct [name=taken_at]", "2026-03-14T12:30")
    page.click("#correct .primary")
    expect(page.locator("#correct-error")).to_contain_text("both latitude and longitude")
    page.fill("#correct [name=lon]", f"{lon:.6f}")
    assert serious_faults(page) == []
    page.click("#correct .primary")
    expect(page.locator("#viewer-reason")).to_contain_text("Taken 400 m from the target")
    expect(page.locator("#viewer-facts dd").first).to_contain_text("12:30 (UTC+08:00)typed in")
    page.keyboard.press("Escape")

    expect(page.locator("#grid .tile")).to_have_count(1)
    page.click("#grid .tile")
    page.keyboard.press("h")
    expect(page.locator("#viewer-reason")).to_contain_text("Hidden")
    page.keyboard.press("Escape")
    expect(page.locator("#grid-note")).to_be_visible()


def test_a_whole_cards_clock_is_shifted(open_results, api, task_id):
    page = open_results("?from=2026-03-15T00:00")
    late = {shot.name for shot in CROWD.shots if shot.flaw == "late"}
    page.click("#grid .heading input")
    page.locator("#bulk").get_by_role("button", name="Correct").click()
    page.fill("#correct [name=shift]", "-24")
    page.click("#correct .primary")
    expect(page.get_by_text("No photo passes these filters.")).to_be_visible()
    settled(api, task_id)
    assert late
    assert not late & {each["file"] for each in photos_of(api, task_id, outcome="rejected")}


def test_it_works_with_no_tiles_and_rides_out_a_lost_connection(open_results, server):
    page = open_results()
    page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
    page.reload()
    expect(page.locator(".tile-notice")).to_be_visible()
    expect_clusters_on_map(page)
    page.context.set_offline(True)
    expect(page.locator("#status")).to_contain_text("No connection")
    page.context.set_offline(False)
    expect(page.locator("#status")).to_have_text("Up to date")


@pytest.mark.parametrize(("device", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_no_screen_has_a_serious_fault(open_results, device, scheme):
    page = open_results(device=device, color_scheme=scheme)
    steps = [
        (None, ".pin img"),
        ("[data-tab=charts]", ".wheel"),
        ("[data-tab=people]", ".person"),
        ("[data-tab=photos]", "#grid .tile"),
        ("#grid .tile", ".facts"),
    ]
    for control, sign in steps:
        if control:
            page.locator(control).first.click()
        expect(page.locator(sign).first).to_be_visible()
        assert serious_faults(page) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
