"""On the results page and in the tray, no change undoes another, and each says what it did."""

import itertools
import re

import pytest
from playwright.sync_api import expect

from harness.chromium import DESKTOP, PHONE, serious_faults
from harness.live import settled, sign_in
from harness.photo_files import photo_bytes
from tests.browser.results import send
from tests.support.web import TARGET, photo_at
from tests.tasks_app.results.groups import NEIGHBOURS, crowd_and_neighbours

NOON = "2026-03-14T12:00:00+08:00"
FILES = {
    "north.jpg": photo_at(0, taken_at=NOON),
    "east.jpg": photo_at(90, taken_at=NOON),
    "far.jpg": photo_at(180, 640, taken_at=NOON),
}


@pytest.fixture(scope="module")
def api(server):
    return server.new_user("decider")


@pytest.fixture(scope="module")
def cookies(server, api, browser):
    with browser.new_context() as context:
        sign_in(context.new_page(), server, "decider")
        return context.storage_state()


def publish(api, **values):
    task = {"title": "Mill", "lat": TARGET[0], "lon": TARGET[1], "radius_m": 500} | values
    return api.post("/api/v1/tasks/", json=task).json()["id"]


@pytest.fixture
def task_id(api):
    task_id = publish(api)
    send(api, task_id, FILES.items())
    return task_id


@pytest.fixture
def open_task(server, cookies, new_page):
    def open_page(task_id, query="", device=DESKTOP):
        page = new_page(device, storage_state=cookies)
        page.goto(f"{server.url}/tasks/{task_id}/{query}")
        expect(page.locator("#status")).to_have_text("Up to date")
        return page

    return open_page


def photos(api, task_id):
    settled(api, task_id)
    rows = api.get(f"/api/v1/tasks/{task_id}/photos/").json()["results"]
    return {row["file"]: row for row in rows}


def view(page, name):
    if page.locator("#viewer").is_visible():
        page.click("#viewer-close")
    page.locator("#grid").get_by_role("button", name=name).click()
    expect(page.locator("#viewer-title")).to_have_text(name)


def press(page, key, said):
    page.keyboard.press(key)
    expect(page.locator("#toast")).to_contain_text(said)


def test_pinning_twice_keeps_a_photo_let_in(open_task, api, task_id):
    page = open_task(task_id)
    view(page, "far.jpg")
    press(page, "a", "Let in 1 photo")
    press(page, "p", "Pinned 1 photo")
    press(page, "p", "Unpinned 1 photo")
    expect(page.locator("#viewer-facts")).to_contain_text("OverruledDistance")
    assert photos(api, task_id)["far.jpg"]["outcome"] != "rejected"
    press(page, "h", "Hid 1 photo")
    press(page, "p", "Nothing changed. Hidden, so left alone.")


def test_undo_takes_back_the_last_change_of_any_kind(open_task, api, task_id):
    page = open_task(task_id)
    view(page, "north.jpg")
    press(page, "p", "Pinned")
    view(page, "east.jpg")
    page.keyboard.press("c")
    page.fill("#correct [name=height_m]", "12")
    page.dblclick("#correct .primary")
    expect(page.locator("#toast")).to_contain_text("Corrected 1 photo")
    page.click("#viewer-close")
    page.locator("#budget").fill("1")
    press(page, "Control+z", "Undone: changed the budget")

    page.route("**/corrections/", lambda route: route.fulfill(status=502), times=1)
    with page.expect_response("**/corrections/"):
        page.keyboard.press("Control+z")
    press(page, "Control+z", "Undone: corrected 1 photo")
    now = photos(api, task_id)
    assert (now["east.jpg"]["height_m"], now["north.jpg"]["is_pinned"]) == (None, True)
    press(page, "Control+z", "Undone: pinned 1 photo")


def test_back_closes_the_viewer_and_stays_on_the_task(open_task, task_id):
    page = open_task(task_id, "?tab=photos", PHONE)
    steps = page.evaluate("history.length")
    for leave in (page.go_back, lambda: page.click("#viewer-close"), page.go_back):
        page.locator("#grid .tile").first.click()
        page.click("#viewer-next")
        expect(page).to_have_url(re.compile("photo="))
        leave()
        expect(page.locator("#viewer")).to_be_hidden()
        expect(page).to_have_url(re.compile(r"/\?tab=photos$"))
    assert page.evaluate("history.length") == steps + 1


def test_many_picks_and_a_long_title_fit_a_phone(open_task, api):
    task_id = publish(api, title="Harbour warehouse " * 7 + "x" * 14)
    send(api, task_id, [(f"{side}.jpg", photo_at(side)) for side in range(0, 360, 30)])
    ids = [photo["id"] for photo in photos(api, task_id).values()]
    api.post(f"/api/v1/tasks/{task_id}/decisions/", json={"ids": ids, "decision": "pin"})
    for width in (390, 320):
        page = open_task(task_id, device=PHONE | {"viewport": {"width": width, "height": 700}})
        expect(page.locator("#picks-title")).to_have_text("12 selected")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("#map").bounding_box()["height"] > 300


def test_a_record_whose_picture_was_held_back_is_not_said_to_be_checked(open_task, api):
    task_id = publish(api, ends_at="2026-03-14T11:00")
    api.post(f"/api/v1/tasks/{task_id}/records/", files={"head": ("a.jpg", FILES["north.jpg"])})
    settled(api, task_id)
    api.patch(f"/api/v1/tasks/{task_id}/", json={"ends_at": None})
    page = open_task(task_id)
    expect(page.locator("#grid .heading")).to_contain_text("Not sent yet")
    expect(page.locator("#strip")).to_contain_text("still on the device")


def test_tick_all_in_the_tray_reaches_past_the_first_page(server, api, cookies, new_page):
    campaign = api.post("/api/v1/campaigns/", json={"title": "Town"}).json()["id"]
    for head in itertools.repeat(photo_bytes(1), 205):
        api.post(f"/api/v1/campaigns/{campaign}/records/", files={"head": ("a.jpg", head)})
    publish(api, campaign=campaign)
    page = new_page(storage_state=cookies)
    page.goto(f"{server.url}/campaigns/{campaign}/tray/")
    page.click("#all")
    expect(page.locator("#assign")).to_have_text("Move 205 photos")
    page.select_option("#destination", "automatic")
    page.click("#assign")
    expect(page.locator("#done")).to_have_text(
        "Nothing changed. No position to sort by: 205 photos."
    )


@pytest.mark.parametrize(
    ("device", "choice", "fact"),
    [(DESKTOP, "They show the subject", "is_confirmed"), (PHONE, "Something else", "is_excluded")],
)
def test_a_group_in_doubt_is_settled_with_one_decision(open_task, api, device, choice, fact):
    task_id = publish(api)
    for name, content, reading in crowd_and_neighbours():
        files, data = {"file": (name, content)}, {"browser": reading}
        api.post(f"/api/v1/tasks/{task_id}/photos/", files=files, data=data)
    first = photos(api, task_id)[min(NEIGHBOURS)]
    page = open_task(task_id, f"?photo={first['id']}", device)
    page.get_by_role("button", name="Review its group of 3 photos").click()
    group = page.get_by_role("group", name="Group of 3 photos")
    expect(group).to_be_visible()
    assert serious_faults(page) == []

    group.get_by_role("button", name=choice).dblclick()
    expect(group).to_have_count(0)
    assert {name for name, row in photos(api, task_id).items() if row[fact]} == NEIGHBOURS
    page.get_by_role("button", name="Undo").click()
    expect(group).to_be_visible()
    assert not any(row[fact] for row in photos(api, task_id).values())


def test_the_tray_tells_of_a_rejection_and_of_a_deletion_cut_short(server, api, cookies, new_page):
    campaign = api.post("/api/v1/campaigns/", json={"title": "Town"}).json()["id"]
    task_id = publish(api, campaign=campaign)
    for side in (0, 90, 180):
        api.post(f"/api/v1/campaigns/{campaign}/photos/", files={"file": photo_at(side, 2000)})
    page = new_page(PHONE, storage_state=cookies)
    page.goto(f"{server.url}/campaigns/{campaign}/tray/")
    page.click("#all")
    page.select_option("#destination", task_id)
    page.dblclick("#assign")
    expect(page.locator("#done")).to_have_text(
        "Moved 3 photos. Rejected by the distance limits of Mill: 3 photos."
    )
    expect(page.locator("#done")).to_be_in_viewport()

    settled(api, task_id)
    page.select_option("#source", task_id)
    expect(page.get_by_role("link", name="Taken 2,000 m from the target")).to_have_count(3)
    last = page.locator("#photos input").last.input_value()
    page.route(f"**/photos/{last}/", lambda route: route.fulfill(status=502))
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#all")
    page.click("#delete")
    expect(page.locator("#done")).to_contain_text("Deleted 2 photos. Not deleted")
    expect(page.locator("#photos li")).to_have_count(1)
