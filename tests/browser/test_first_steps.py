"""The places where someone new, or someone on a weak link, could get stuck."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from harness.chromium import serious_faults
from harness.live import settled, sign_in
from harness.photo_files import photo_bytes
from selection.simulation import simulate_crowd
from tests.browser.results import publish_by_form, send
from tests.support.web import TARGET


@pytest.fixture(scope="module")
def api(server):
    return server.new_user("newcomer")


@pytest.fixture
def page(server, api, new_page):
    page = new_page()
    sign_in(page, server, "newcomer")
    return page


@pytest.fixture
def task_url(server, api):
    task = api.post("/api/v1/tasks/", json={"title": "Gate", "lat": TARGET[0], "lon": TARGET[1]})
    return f"{server.url}/tasks/{task.json()['id']}/"


@contextmanager
def while_loading(page, url, script):
    """Opens `url`, and holds `script` back until the block ends."""
    held, is_holding = [], True
    page.route(
        f"**/{script}", lambda route: held.append(route) if is_holding else route.continue_()
    )
    with page.expect_request(f"**/{script}"):
        page.goto(url, wait_until="commit")
    yield
    is_holding = False
    for route in held:
        route.continue_()
    page.wait_for_load_state()


def test_the_first_pages_have_no_serious_fault(server, page, new_page, task_url):
    stranger = new_page()
    for each, path in [(stranger, "/accounts/login/"), (page, "/"), (page, "/tasks/new/")]:
        each.goto(server.url + path)
        assert serious_faults(each) == []


def test_a_pasted_map_link_becomes_the_place(server, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{server.url}/tasks/new/")
    link = "https://www.openstreetmap.org/#map=17/48.2/16.37"
    page.evaluate("link => navigator.clipboard.writeText(link)", link)
    page.press("[name=lat]", "Control+V")
    expect(page.locator("[name=lon]")).to_have_value("16.37")
    expect(page.locator("[name=lat]")).to_have_value("48.2")
    expect(page.locator("#map .sector")).to_have_count(8)


def test_photos_with_no_gps_are_one_press_from_a_selection(server, api, page):
    task_id, _ = publish_by_form(page, server, "Hall", TARGET)
    shots = simulate_crowd(16, flaws={}).shots
    # A start-of-image marker and then the quantisation tables: the same picture with no tags.
    bare = [(each.name, b"\xff\xd8" + each.jpeg[each.jpeg.index(b"\xff\xdb") :]) for each in shots]
    send(api, task_id, [*bare, ("stray.jpg", photo_bytes(1))])
    expect(page.locator("#waiting-count")).to_have_text("17 photos have no position.")
    assert serious_faults(page) == []
    page.click("#waiting-use")
    expect(page.locator("#sideless")).to_contain_text("photos with no position")
    expect(page.locator("#summary")).to_have_text("Sides unknown, for lack of positions")
    expect(page.locator("#waiting-bar")).to_be_hidden()
    picks = settled(api, task_id)["selected"]
    assert picks
    assert "stray.jpg" not in picks


def test_a_purpose_chosen_before_its_script_arrives_drops_the_budget(server, page):
    with while_loading(page, f"{server.url}/campaigns/new/", "purpose.js"):
        page.select_option("[name=purpose]", "time-series")
        expect(page.locator("main .primary")).to_have_count(0)
    expect(page.locator("[name=period]")).to_be_visible()
    expect(page.locator("[name=budget]")).to_have_value("")


def test_the_results_show_no_control_before_it_works(page, task_url):
    with while_loading(page, task_url, "share.js"):
        expect(page.get_by_role("link", name="Invite")).to_be_visible()
        expect(page.locator(":is(button, select, input):visible")).to_have_count(0)
    page.get_by_role("button", name="Share").click()
    expect(page.locator("#share-create")).to_be_visible()


def test_a_lost_script_is_reported_and_deletes_nothing(page, task_url):
    page.route("**/page.js", lambda route: route.abort())
    page.goto(f"{task_url}edit/")
    expect(page.locator("[value=close]")).to_be_visible()
    expect(page.locator("[value=delete]")).to_be_hidden()
    page.unroute("**/page.js")

    page.route("**/grid.js", lambda route: route.abort())
    page.goto(task_url)
    expect(page.locator(".load-failure")).to_be_visible()
    page.unroute("**/grid.js")
    page.get_by_role("link", name="Load it again").click()
    expect(page.locator("#status")).to_have_text("Up to date")
