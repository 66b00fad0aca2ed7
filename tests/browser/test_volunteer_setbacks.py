"""What a volunteer sees when the task, the link, the browser or their own access lets them down."""

import re

import pytest
from playwright.sync_api import expect

from harness.chromium import serious_faults
from harness.emulation import TARGET, Phone, as_file, publish, rows_of
from harness.live import sign_in, wait_for
from harness.photo_files import photo_bytes, textured_image
from selection.geo import destination
from tests.tasks_app.volunteer.fixtures import *  # noqa: F403


@pytest.fixture
def phone(new_page, feed):
    """With no service worker, so that its requests can be answered for the server."""
    phone = Phone(new_page, feed, service_workers="block")
    phone.page.on("dialog", lambda asked: asked.accept())
    phone.stand_at(destination(TARGET, 0, 30))
    return phone


def taken(seed, distance_m=40, **tags):
    lat, lon = destination(TARGET, 40 * seed, distance_m)
    return as_file(f"{seed}.jpg", photo_bytes(seed, lat=lat, lon=lon, **tags))


def send_one(phone, task):
    phone.start(task["join_url"])
    phone.page.set_input_files("#pick-photos", taken(1))
    expect(phone.queue).to_have_text("1 photo sent")


def test_a_withdrawal_that_meets_a_502_is_queued_and_outlasts_a_reload(phone, requester):
    task, page = publish(requester), phone.page
    send_one(phone, task)
    page.route(re.compile("/v1/photos/[^/]+/$"), lambda route: route.fulfill(status=502, body=""))
    phone.cards.locator(".open").click()
    page.click("#details [data-part=withdraw]")
    for _ in range(2):
        expect(phone.queue).to_have_text(re.compile("server has a problem.*1 withdrawal still"))
        expect(page.locator("#details")).to_be_hidden()
        page.wait_for_function("() => !history.state")
        page.reload()
    expect(page.locator("#list-ready")).not_to_have_attribute("hidden", "")
    assert len(rows_of(requester, task)) == 1
    page.unroute_all()
    expect(phone.queue).to_be_hidden()
    assert rows_of(requester, task) == []


def test_new_picks_and_their_warning_show_in_a_scrolled_list(phone, requester):
    task, page = publish(requester, min_resolution=300), phone.page
    phone.start(task["join_url"])
    page.set_input_files("#pick-photos", [as_file(f"{n}.txt", b"Notes") for n in range(15)])
    phone.cards.nth(14).scroll_into_view_if_needed()
    page.set_input_files("#pick-photos", taken(1, size=(200, 150)))
    card = phone.cards.filter(has_text="1.jpg")
    expect(card).to_contain_text("The requester sees its name, place and time")
    expect(card).to_be_in_viewport(ratio=1)
    phone.cards.last.scroll_into_view_if_needed()
    expect(page.locator("#held")).to_be_in_viewport(ratio=0.9)


def test_a_shot_whose_task_is_deleted_can_be_saved_and_removed_after_a_reload(
    phone, server, requester
):
    task, page = publish(requester), phone.page
    phone.start(task["join_url"])
    expect(phone.instruction).to_contain_text("north side")
    page.context.set_offline(True)
    phone.photograph(textured_image())
    expect(phone.queue).to_contain_text("Saved on this device for now")
    requester.delete(f"/api/v1/tasks/{task['id']}/").raise_for_status()
    page.context.set_offline(False)
    for each in (phone.cards, phone.instruction):
        expect(each).to_contain_text("This task has been deleted")
    for url in (task["join_url"], f"{server.url}/tasks/{task['id']}/contribute/"):
        page.goto(url)
        expect(page.locator("#leftovers .photo")).to_have_count(1)
    assert serious_faults(page) == []
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save a copy").click()
    assert saved.value.path().read_bytes().startswith(b"\xff\xd8")
    expect(page.locator("dialog img")).to_have_attribute("src", re.compile("^data:image/jpeg"))
    page.get_by_role("button", name="Done").click()
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#leftovers")).to_be_hidden()
    assert phone.stored_photos() == 0


def test_deleting_all_my_data_reaches_a_second_tab(phone, requester):
    task, page = publish(requester), phone.page
    send_one(phone, task)
    other = page.context.new_page()
    other.route("**/records/", lambda route: route.abort())
    other.goto(task["join_url"])
    other.set_input_files("#pick-photos", taken(2))
    wait_for(phone.stored_photos)
    page.click("#open-about")
    page.click("#delete-me")
    for tab in (page, other):
        tab.wait_for_url("**/explore/")
    assert (phone.stored_photos(), rows_of(requester, task)) == (0, [])


def test_a_blocked_volunteer_is_told_and_sent_nowhere(phone, server, requester):
    task, page = publish(requester), phone.page
    send_one(phone, task)
    page.click("[data-show=guide]")
    expect(phone.instruction).to_contain_text("side")
    server.shell(
        "from tasks_app.models import Participation\n"
        f"Participation.objects.filter(task='{task['id']}').update(is_blocked=True)"
    )
    for _ in range(2):
        expect(phone.instruction).to_have_text("The requester has stopped your uploads.")
        expect(page.locator("#take-photo:visible, #unreachable:visible")).to_have_count(0)
        page.reload()
    page.click("[data-show=photos]")
    phone.cards.locator(".open").click()
    expect(page.locator("#details [data-part=correct]")).to_be_hidden()
    page.click("#details [data-part=withdraw]")
    wait_for(lambda: page.evaluate("true") and not rows_of(requester, task))


def test_a_wrong_position_is_removed_by_emptying_it(phone, requester):
    task, page = publish(requester), phone.page
    send_one(phone, task)
    phone.cards.locator(".open").click()
    page.click("#details [data-part=correct]")
    for name in ("lat", "lon"):
        page.fill(f"[name={name}]", "")
    page.click("#correction .primary")
    expect(page.locator("#details .values > div").first).to_have_text("PositionNot known")
    assert rows_of(requester, task)[0]["lat"] is None


def test_an_editors_photos_are_not_held_back_by_the_terms(phone, server):
    editor = server.new_user("adds-photos")
    task = publish(editor, min_resolution=4000)
    sign_in(phone.page, server, "adds-photos")
    phone.page.goto(task["join_url"])
    phone.page.set_input_files("#pick-photos", [taken(1), taken(2, 900)])
    expect(phone.queue).to_have_text("2 photos sent")


def test_back_closes_one_sheet_at_a_time_and_then_leaves(phone, server, requester):
    page, sheets = phone.page, phone.page.locator("dialog[open]")
    page.goto(f"{server.url}/explore/")
    send_one(phone, publish(requester))
    phone.cards.locator(".open").click()
    page.click("#details [data-part=correct]")
    for left in (1, 0):
        page.evaluate("history.back()")
        expect(sheets).to_have_count(left)
    page.click("#open-about")
    page.click("[data-closes=about]")
    page.wait_for_function("() => !history.state")
    page.go_back()
    assert page.url.endswith("/explore/")


def test_the_language_switch_with_no_signal_keeps_the_page(phone, requester):
    page = phone.page
    phone.start(publish(requester)["join_url"])
    page.context.set_offline(True)
    phone.choose_language("zh-hans")
    expect(page.locator(".dock .toast")).to_contain_text("No signal")
    page.context.set_offline(False)
    phone.choose_language("zh-hans")
    expect(page.locator("html")).to_have_attribute("lang", "zh-hans")


def test_a_browser_inside_an_app_is_told_before_any_photo_is_taken(new_page, requester):
    task, usual, inside = publish(requester), Phone(new_page), Phone(new_page)
    inside.page.add_init_script("delete Navigator.prototype.serviceWorker")
    for phone in (usual, inside):
        phone.page.goto(task["join_url"])
        expect(phone.page.locator("#agree")).to_be_visible()
    assert [each.page.is_visible("#inside-an-app") for each in (usual, inside)] == [False, True]


def test_an_iphone_is_asked_to_lie_flat_and_its_upright_shot_then_has_a_heading(phone, requester):
    task, page = publish(requester), phone.page
    # Simulated: alpha starts 100° from north, and upright the compass heading is nonsense.
    hold = """([beta, webkitCompassHeading]) => {
        const compass = {webkitCompassHeading, webkitCompassAccuracy: 10};
        const values = {alpha: 280, beta, gamma: 0, ...compass};
        const reading = () => Object.assign(new Event("deviceorientation"), values);
        [reading(), reading()].forEach((each) => dispatchEvent(each));
    }"""
    page.add_init_script(
        """for (const type of ["deviceorientation", "deviceorientationabsolute"]) {
            addEventListener(type, (event) => event.isTrusted && event.stopImmediatePropagation());
        }"""
    )
    phone.start(task["join_url"])
    page.evaluate(hold, [92, 7])
    expect(page.locator("#guide-note")).to_contain_text("Hold the phone flat")
    for pose in ([20, 180], [92, 7]):
        page.evaluate(hold, pose)
    phone.photograph(textured_image())
    expect(phone.queue).to_have_text("1 photo sent")
    assert rows_of(requester, task)[0]["heading_deg"] == pytest.approx(180, abs=6)  # Declination.
