"""The main job with no mouse, and what the task form tells of sides that are not needed."""

from playwright.sync_api import expect

from harness.live import sign_in
from selection.simulation import street
from tests.browser.results import send
from tests.support.web import TARGET, photo_at

MOST_TAB_STOPS = 60


def tab_to(page, selector):
    for _ in range(MOST_TAB_STOPS):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    raise AssertionError(f"Tab never reaches {selector}")


def test_a_task_is_published_and_a_photo_decided_by_keyboard(server, new_page):
    api, page = server.new_user("typist"), new_page()
    sign_in(page, server, "typist")
    page.goto(f"{server.url}/tasks/new/")
    for name, value in {"title": "Mill", "lat": TARGET[0], "lon": TARGET[1]}.items():
        tab_to(page, f"[name={name}]")
        page.keyboard.type(str(value))
    page.keyboard.press("Enter")
    page.wait_for_url("**/invite/")
    task_id = page.url.split("/")[-3]
    send(api, task_id, [("a.jpg", photo_at(0))])

    page.goto(f"{server.url}/tasks/{task_id}/")
    expect(page.locator("#strip .tile")).to_have_count(1)
    tab_to(page, "#strip .tile")
    page.keyboard.press("Enter")
    expect(page.locator("#viewer")).to_be_visible()
    tab_to(page, "#viewer-actions [aria-keyshortcuts=p]")
    page.keyboard.press("Enter")
    expect(page.locator(":focus")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Escape")
    expect(page.locator("#strip .tile")).to_be_focused()

    tab_to(page, ".bar summary")
    for leaving in ("Escape", "Shift+Tab"):
        page.keyboard.press("Enter")
        expect(page.get_by_role("link", name="Sign out")).to_be_visible()
        page.keyboard.press(leaving)
        expect(page.get_by_role("link", name="Sign out")).to_be_hidden()


def test_the_edit_form_leaves_a_party_wall_out_of_its_count(server, new_page):
    api, page = server.new_user("tabber"), new_page()
    campaign = api.post("/api/v1/campaigns/", json={"title": "Terrace"}).json()["id"]
    for title, box in list(street.HOUSES.items())[:2]:
        house = {"title": title, "campaign": campaign, "shape": street.polygon_of(box)}
        task_id = api.post("/api/v1/tasks/", json=house).json()["id"]
    sign_in(page, server, "tabber")
    page.goto(f"{server.url}/tasks/{task_id}/edit/")
    expect(page.locator("#place-note")).to_have_text("3 of 4 walls to cover.")
    expect(page.locator("#map .sector.not_needed")).to_have_count(1)
