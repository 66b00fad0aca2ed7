"""Back after publishing, a double click on a list, a slow or dead link, and an open board."""

import pytest
from playwright.sync_api import expect

from harness.live import sign_in, wait_for
from tests.support.shapes import box

DAMAGE = {"key": "damage", "label": "Damage", "kind": "choice", "choices": ["None", "Some", "All"]}


@pytest.fixture(scope="module")
def api(server):
    return server.new_user("fumbler")


@pytest.fixture
def page(server, api, new_page):
    page = new_page()
    sign_in(page, server, "fumbler")
    return page


@pytest.fixture
def campaign(api):
    """Its path, which is the same under /api/v1."""
    body = {"title": "Quay", "defaults": {"questions": [DAMAGE]}}
    return f"/campaigns/{api.post('/api/v1/campaigns/', json=body).json()['id']}/"


def hold_one(page, pattern):
    """Returns a function that waits for the next such request, and gives its route."""
    held = []
    page.route(pattern, lambda route: held.append(route) if not held else route.continue_())
    return lambda: wait_for(lambda: page.title() and held)[0]  # Routes run only during a call.


def test_back_keeps_the_outline_and_publishes_nothing_twice(server, api, page):
    page.goto(f"{server.url}/tasks/new/")
    for name, value in {"title": "Drawn", "lat": "48.2", "lon": "16.37"}.items():
        page.fill(f"[name={name}]", value)
    expect(page.locator("#place-note")).to_have_text("8 sides to cover.")
    page.get_by_label("Outline", exact=True).check()
    for x, y in [(300, 300), (400, 300), (400, 400)]:
        page.click("#map", position={"x": x, "y": y}, delay=60)
    page.get_by_role("button", name="Finish").click()
    for _ in range(2):
        expect(page.locator("#place-note")).to_have_text("3 walls to cover.")
        page.get_by_role("button", name="Publish task").click()
        expect(page.locator("#join-url")).to_be_visible()
        page.go_back()
    titles = [each["title"] for each in api.get("/api/v1/tasks/").json()["results"]]
    assert titles.count("Drawn") == 1


def test_back_creates_no_second_campaign(server, page):
    page.goto(f"{server.url}/campaigns/new/")
    page.fill("[name=title]", "Once")
    made = set()
    for _ in range(2):
        page.get_by_role("button", name="Create campaign").click()
        page.wait_for_url("**/import/**")
        made.add(page.url)
        page.go_back()
    assert len(made) == 1


def test_a_double_click_removes_one_row_and_a_slow_save_takes_no_edits(server, page, campaign):
    page.goto(f"{server.url}{campaign}questions/")
    page.get_by_label("Remove this choice").first.dblclick()
    expect(page.locator(".choice")).to_have_count(2)
    request = hold_one(page, "**/api/**/questions/")
    page.get_by_label("Question", exact=True).press("Enter")
    expect(page.locator("#state")).to_have_text("Saving…")
    expect(page.locator("#form")).to_have_attribute("inert", "")
    request().abort()
    expect(page.locator("#state")).to_have_text("Not saved yet.")
    page.keyboard.press("Enter")
    expect(page.locator("#state")).to_have_text("Saved.")


def test_a_grade_outlasts_a_dead_link_and_is_corrected_on_a_slow_one(server, api, page, campaign):
    body = {"title": "Shed", "lat": 48.2, "lon": 16.37, "campaign": campaign.split("/")[2]}
    task = api.post("/api/v1/tasks/", json=body).json()["id"]
    page.clock.install()
    page.goto(f"{server.url}{campaign}assess/?task={task}")
    expect(page.locator("#name")).to_have_text("Shed")
    held = []
    page.route("**/findings/", lambda route: held.append(route))
    page.keyboard.type("3\n")
    wait_for(lambda: page.title() and held)
    page.clock.fast_forward("01:01")
    expect(page.locator("#problem")).to_contain_text("Shed was not saved.")

    page.keyboard.type("\n2")
    wait_for(lambda: page.title() and len(held) == 2)
    held[1].continue_()
    expect(page.locator("#saved")).to_contain_text("not what you changed meanwhile")
    page.keyboard.press("Enter")
    wait_for(lambda: page.title() and len(held) == 3)
    held[2].continue_()
    expect(page.locator("#saved")).to_have_text("Saved Shed.")
    assert api.get(f"/api/v1/tasks/{task}/assessment/").json()["answers"] == {"damage": "Some"}


def test_an_open_board_shows_a_new_keep_out_area(server, api, page, campaign):
    page.clock.install()
    with page.expect_response("**/api/**/keep-out/"):
        page.goto(server.url + campaign)
    api.post(f"/api/v1{campaign}keep-out/", json={"shape": box(0, 0, 40, 40)}).raise_for_status()
    page.clock.fast_forward("00:11")
    expect(page.locator("#map .keep-out-area")).to_have_count(1)


def test_a_viewers_menus_are_in_sight_under_a_long_title(server, api, new_page, campaign):
    server.new_user("onlooker")
    api.patch(f"/api/v1{campaign}", json={"title": "Flood " * 33}).raise_for_status()
    api.post(f"/api/v1{campaign}team/", json={"username": "onlooker", "role": "viewer"})
    page = new_page()
    sign_in(page, server, "onlooker")
    page.goto(server.url + campaign)
    for width in (1360, 360):
        page.set_viewport_size({"width": width, "height": 850})
        for name in ("Export ▾", "More ▾"):
            page.get_by_text(name).click()
            expect(page.locator(".menu[open] .menu-items")).to_be_in_viewport(ratio=0.99)
            page.keyboard.press("Escape")
