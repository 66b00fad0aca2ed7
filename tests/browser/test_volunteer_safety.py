"""Ways in which a queued photo could be lost, doubled or brought back."""

import re
from datetime import datetime
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from harness.emulation import TARGET, Phone, as_file, publish, rows_of, shoot_after_closing
from harness.live import settled, sign_in, wait_for
from harness.photo_files import photo_bytes
from tests.tasks_app.volunteer.fixtures import *  # noqa: F403

ORIGINALS = re.compile("/photos/$")
# As large as goes in one request with no preview, so that the page waits long for its answer.
PHOTO = as_file("a.jpg", photo_bytes(1, lat=TARGET[0], lon=TARGET[1]).ljust(199_000, b"\0"))


@pytest.fixture
def phone(new_page, feed):
    """With no service worker, so that its requests can be held."""
    phone = Phone(new_page, feed, service_workers="block")
    phone.page.on("dialog", lambda asked: asked.accept())
    return phone


def hold_the_original(page, task):
    """Picks a photo, and returns the request with its original once its record has arrived."""
    held = []
    page.route(ORIGINALS, lambda route: held.append(route), times=1)
    page.goto(task["join_url"])
    page.set_input_files("#pick-photos", PHOTO)
    wait_for(lambda: page.evaluate("true") and held)  # Playwright listens only during its calls.
    return held[0]


def test_a_photo_deleted_by_the_requester_midway_does_not_come_back(phone, requester):
    task = publish(requester)
    original = hold_the_original(phone.page, task)
    requester.delete(f"/api/v1/photos/{rows_of(requester, task)[0]['id']}/")
    original.continue_()
    expect(phone.cards).to_contain_text("The server no longer has this photo")
    assert rows_of(requester, task) == []
    phone.cards.get_by_role("button", name="Try again").click()
    expect(phone.queue).to_have_text("1 photo sent")


def test_a_part_that_overtakes_its_withdrawal_is_deleted_even_with_no_answer(phone, requester):
    task, page, held = publish(requester), phone.page, []
    page.route("**/records/", lambda route: held.append(route))
    page.goto(task["join_url"])
    page.set_input_files("#pick-photos", PHOTO)
    wait_for(lambda: page.evaluate("true") and held)
    page.check("#tick-all")
    with page.expect_response(lambda answer: answer.request.method == "DELETE"):
        page.click("#withdraw-ticked")
    assert held[0].fetch().status == 201
    held[0].abort()
    wait_for(lambda: not rows_of(requester, task))


def test_a_withdrawal_reaches_another_tab_that_holds_the_photo(phone, requester):
    task, page = publish(requester), phone.page
    page.context.route("**/records/", lambda route: route.abort())
    page.goto(task["join_url"])
    page.set_input_files("#pick-photos", PHOTO)
    expect(phone.cards).to_have_count(1)
    wait_for(phone.stored_photos)
    other = page.context.new_page()
    other.goto(task["join_url"])
    expect(other.locator(".photo")).to_have_count(1)
    page.check("#tick-all")
    page.click("#withdraw-ticked")
    expect(other.locator(".photo")).to_have_count(0)
    wait_for(lambda: phone.stored_photos() == 0)


def test_signing_in_midway_neither_hides_nor_doubles_a_photo(phone, server, requester):
    task, page = publish(requester), phone.page
    server.new_user("signs-in-midway")
    hold_the_original(page, task)
    wait_for(phone.stored_photos)
    sign_in(page, server, "signs-in-midway")
    page.goto(task["join_url"])
    expect(phone.queue).to_have_text("1 photo sent")
    assert [row["has_original"] for row in rows_of(requester, task)] == [True]


def test_a_queue_outlives_its_cookie(phone, requester):
    task, page = publish(requester), phone.page
    page.route("**/api/**/my-photos/*", lambda route: route.abort())
    hold_the_original(page, task)
    wait_for(phone.stored_photos)
    page.goto("about:blank")
    page.context.clear_cookies()
    page.goto(task["join_url"])
    expect(phone.cards.locator(".badge")).to_have_text("Sent")
    assert sum(row["has_original"] for row in rows_of(requester, task)) == 1
    wait_for(lambda: phone.stored_photos() == 0)


def test_a_late_receipt_does_not_hide_the_outcome(phone, requester):
    task, page = publish(requester), phone.page
    original = hold_the_original(page, task)
    receipt = original.fetch()
    settled(requester, task["id"])
    changed_at = rows_of(requester, task)[0]["changed_at"]

    def has_moved_past_the_outcome(request):
        asked = parse_qs(urlsplit(request.url).query).get("changed_after")
        return asked and datetime.fromisoformat(asked[0]) > datetime.fromisoformat(changed_at)

    page.wait_for_event("request", has_moved_past_the_outcome)
    with page.expect_event("requestfinished", lambda request: request.url.endswith("/photos/")):
        original.fulfill(response=receipt)
    expect(page.locator(".photo progress")).to_be_hidden()
    expect(phone.cards.locator(".badge")).to_have_text("Selected")


def test_a_refused_shot_that_could_not_be_stored_keeps_the_page_open(phone, requester):
    task = publish(requester)
    phone.page.add_init_script("IDBObjectStore.prototype.put = () => { throw new Error('Full'); }")
    shoot_after_closing(phone, requester, task)
    expect(phone.queue).to_have_text("Keep this page open")
