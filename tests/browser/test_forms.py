"""Forms and the board with a stale tab, a double click, no signal and a lost sign-in."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect

from harness.chromium import DESKTOP, PHONE, serious_faults
from harness.live import sign_in
from tests.tasks_app.results.forms import fields_of

PLACE = {"lat": 48.2, "lon": 16.37}


@pytest.fixture(scope="module")
def api(server):
    return server.new_user("clerk")


@pytest.fixture
def page(server, api, new_page):
    page = new_page()
    sign_in(page, server, "clerk")
    return page


@pytest.fixture
def campaign(api):
    """Its path, which is the same under /api/v1. It has one task."""
    body = {"title": "Old town", "description": "One\nTwo", "defaults": {"budget": 8}}
    made = api.post("/api/v1/campaigns/", json=body).json()["id"]
    api.post("/api/v1/tasks/", json={"title": "Église", "campaign": made, **PLACE})
    return f"/campaigns/{made}/"


def titled(api, title):
    return [each for each in api.get("/api/v1/tasks/").json()["results"] if each["title"] == title]


def test_close_keeps_what_was_typed_and_what_was_changed_elsewhere(server, api, page, campaign):
    page.goto(f"{server.url}{campaign}edit/")
    api.patch(f"/api/v1{campaign}", json={"description": "Three", "defaults": {"budget": 20}})
    page.fill("[name=title]", "New town")
    page.get_by_role("button", name="Close campaign").click()
    expect(page.locator("#tasks li")).to_contain_text("Closed")
    now = api.get(f"/api/v1{campaign}").json()
    assert (now["title"], now["description"], now["closed"]) == ("New town", "Three", True)
    assert now["defaults"] == {"budget": 20}


def test_a_double_click_publishes_one_task(server, api, page):
    page.goto(f"{server.url}/tasks/new/")
    for name, value in {"title": "Twice", **PLACE}.items():
        page.fill(f"[name={name}]", str(value))
    page.get_by_role("button", name="Publish task").dblclick(delay=20)
    expect(page.locator("#join-url")).to_be_visible()
    assert len(titled(api, "Twice")) == 1


def test_racing_repeats_all_lead_to_one_task(server, api, page):
    cookies = {each["name"]: each["value"] for each in page.context.cookies()}
    url = f"{server.url}/tasks/new/"
    sent = fields_of(httpx.get(url, cookies=cookies)) | {"title": "Raced", **PLACE}
    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(
            lambda _: httpx.post(url, data=sent, cookies=cookies, timeout=60), range(6)
        )
    [task] = titled(api, "Raced")
    assert {each.headers["Location"] for each in answers} == {f"/tasks/{task['id']}/invite/"}


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("kind", ["tasks", "campaigns"])
def test_an_error_is_in_sight_and_announced(server, api, new_page, device, kind):
    page = new_page(device)
    sign_in(page, server, "clerk")
    page.goto(f"{server.url}/{kind}/new/")
    page.get_by_text("When", exact=True).click()
    times = {"starts_at": "2026-05-02T08:00", "ends_at": "2026-05-01T08:00"}
    for name, value in {"title": "Late", **times, **(PLACE if kind == "tasks" else {})}.items():
        page.fill(f"[name={name}]", str(value))
    page.click("form .primary")
    expect(page.get_by_role("alert")).to_have_text("Must be after the start.")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    expect(page.locator("[name=ends_at]")).to_be_focused()
    expect(page.locator("[name=ends_at]")).to_have_accessible_description(
        "Must be after the start."
    )
    assert serious_faults(page) == []


def test_the_boards_error_outlasts_its_refreshes(server, api, page, campaign):
    page.goto(server.url + campaign)
    page.fill("[name=q]", "eglise")
    priority = page.get_by_label("Priority of Église")
    expect(priority).to_be_visible()
    page.context.set_offline(True)
    priority.select_option("3")
    expect(page.locator("#stale")).to_contain_text("may be out of date")
    page.context.set_offline(False)
    expect(page.locator("#stale")).to_be_hidden()
    expect(page.locator("#problem")).to_contain_text("The priority of Église was not saved.")
    expect(priority).to_have_value("1")
    priority.select_option("3")
    expect(priority).to_have_attribute("data-priority", "3")
    expect(page.locator("#problem")).to_be_hidden()


def test_a_removed_viewer_is_told_and_sees_no_more(server, api, new_page, campaign):
    server.new_user("guest")
    guest = api.post(f"/api/v1{campaign}team/", json={"username": "guest", "role": "viewer"}).json()
    page = new_page()
    sign_in(page, server, "guest")
    page.goto(server.url + campaign)
    expect(page.locator("#tasks li")).to_have_count(1)
    api.delete(f"/api/v1{campaign}team/{guest['user']}/")
    expect(page.locator("main")).to_contain_text("guest is not in its team")


def test_an_ended_sign_in_asks_for_a_new_one(server, api, page, campaign):
    page.goto(server.url + campaign)
    page.get_by_role("link", name="Église").click()
    expect(page.locator("#summary")).to_have_text("8 sides still missing")
    team = page.context.new_page()
    team.goto(f"{server.url}{campaign}team/")
    team.fill("#invite [name=note]", "For the night shift")
    expect(team.locator("#teammates")).to_contain_text("clerk")
    page.context.clear_cookies(name="sessionid")
    team.click("#invite button")
    expect(team.locator("#problem")).to_contain_text("Your sign-in has ended.")
    expect(team.locator("#invite [name=note]")).to_have_value("For the night shift")
    page.bring_to_front()
    expect(page.locator("[name=password]")).to_be_visible()
    assert "next=/tasks/" in page.url
