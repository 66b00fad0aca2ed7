"""The queue: no signal, a cut link, a slow link, and browsers that lack things."""

import hashlib
import re

import pytest
from playwright.sync_api import expect

from harness.emulation import (
    TARGET,
    Phone,
    as_file,
    full_size_photo,
    link_through,
    publish,
    rows_of,
    shoot_after_closing,
)
from harness.live import serving, settled, wait_for
from harness.photo_files import photo_bytes, textured_image
from selection.geo import destination
from selection.simulation import render_view
from tests.tasks_app.volunteer.fixtures import *  # noqa: F403


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture(scope="module")
def originals():
    return {f"IMG_{at}.jpg": full_size_photo(render_view(at), at) for at in range(0, 120, 15)}


def test_twenty_photos_taken_offline_arrive_exactly_once(phone, requester, wire):
    task, page = publish(requester), phone.page
    phone.stand_at(destination(TARGET, 0, 30))
    phone.start(link_through(wire.url, task))
    expect(page.locator("#app")).to_have_attribute("data-offline-ready", "yes")
    expect(phone.instruction).to_contain_text("You are on the north side")
    wire.cut_at = 0
    for seed in range(20):
        if seed == 10:
            page.reload()
            expect(phone.cards).to_have_count(10)
        phone.photograph(textured_image(seed))
    expect(phone.queue).to_contain_text(re.compile("No signal.*20 photos still to send"))
    expect(phone.instruction).to_contain_text("Walk")
    assert (phone.stored_photos(), rows_of(requester, task)) == (20, [])

    wire.cut_at = wire.sent + 400_000  # The signal comes back, and goes again midway.
    page.reload()
    wait_for(lambda: wire.is_cut)
    wire.cut_at = None
    page.reload()
    expect(phone.queue).to_have_text("20 photos sent")
    rows = rows_of(requester, task)
    assert len(rows) == len({row["sha256"] for row in rows}) == 20
    assert all(row["has_original"] and row["lat"] for row in rows)
    wait_for(lambda: phone.stored_photos() == 0)


def test_a_lost_answer_neither_loses_nor_doubles_a_photo(new_page, feed, requester):
    task, phone, unanswered = publish(requester), Phone(new_page, feed, service_workers="block"), []

    def lose_the_first_answer(response):
        if response["request"]["url"] in unanswered or response["request"]["method"] == "GET":
            return phone.devtools.send(
                "Fetch.continueRequest", {"requestId": response["requestId"]}
            )
        unanswered.append(response["request"]["url"])
        failure = {"requestId": response["requestId"], "errorReason": "ConnectionReset"}
        return phone.devtools.send("Fetch.failRequest", failure)

    paths = ("*/records/", "*/photos/")
    patterns = [{"urlPattern": each, "requestStage": "Response"} for each in paths]
    phone.devtools.on("Fetch.requestPaused", lose_the_first_answer)
    phone.devtools.send("Fetch.enable", {"patterns": patterns})
    phone.page.goto(task["join_url"])
    content = photo_bytes(1, lat=TARGET[0], lon=TARGET[1])
    with phone.page.expect_event("requestfailed", lambda lost: lost.url.endswith("/photos/")):
        phone.page.set_input_files("#pick-photos", as_file("a.jpg", content))
    expect(phone.queue).to_have_text("1 photo sent")
    assert len(unanswered) == 2
    assert [row["sha256"] for row in rows_of(requester, task)] == [sha256(content)]


def test_a_photo_withdrawn_with_no_signal_leaves_the_server_too(new_page, feed, requester):
    task, phone = publish(requester), Phone(new_page, feed, service_workers="block")
    page = phone.page
    page.on("dialog", lambda asked: asked.accept())

    def lose_the_answer_and_the_signal(route):
        route.fetch()
        page.route("**/api/v1/**", lambda later: later.abort())
        route.abort()

    page.route("**/api/**/my-photos/*", lambda route: route.abort())
    page.route(re.compile("/(records|photos)/$"), lose_the_answer_and_the_signal)
    page.goto(task["join_url"])
    content = photo_bytes(1, lat=TARGET[0], lon=TARGET[1])
    with page.expect_event("requestfailed", lambda request: request.method == "POST"):
        page.set_input_files("#pick-photos", as_file("a.jpg", content))
    page.check("#tick-all")
    page.click("#withdraw-ticked")
    expect(phone.cards).to_have_count(0)
    assert len(rows_of(requester, task)) == 1

    page.unroute_all(behavior="ignoreErrors")
    page.reload()
    wait_for(lambda: not rows_of(requester, task))


def test_an_upload_cut_midway_resumes_at_its_offset(new_page, requester, wire, originals):
    task, content = publish(requester), originals["IMG_0.jpg"]
    phone, offsets = Phone(new_page, service_workers="block"), []
    phone.page.goto(link_through(wire.url, task))
    wire.bytes_per_second, wire.cut_at = 2e6, wire.sent + len(content) * 2 // 3
    phone.page.set_input_files("#pick-photos", as_file("a.jpg", content))
    expect(phone.queue).to_contain_text(re.compile("No signal.*Saved on this device"))
    assert (phone.stored_photos(), rows_of(requester, task)[0]["has_original"]) == (1, False)

    phone.page.goto("about:blank")
    wire.cut_at, before = None, wire.sent
    phone.page.on("request", lambda each: offsets.append(each.headers.get("upload-offset")))
    phone.page.goto(link_through(wire.url, task))
    expect(phone.queue).to_have_text("1 photo sent")
    resumed_at = int(next(filter(None, offsets)))
    assert 0 < resumed_at < len(content)
    assert wire.sent - before < len(content) - resumed_at / 2
    [row] = rows_of(requester, task)
    assert sha256(requester.get(f"/api/v1/photos/{row['id']}/original/").content) == sha256(content)


def send_on_a_slow_link(phone, wire, requester, task, originals):
    """Returns the selection, once it takes in every photo, and the bytes sent until then."""
    wire.bytes_per_second = 250_000
    phone.page.goto(link_through(wire.url, task))
    phone.page.set_input_files("#pick-photos", [as_file(*each) for each in originals.items()])

    def is_judged():
        outcomes = [row["outcome"] for row in rows_of(requester, task)]
        return len(outcomes) == len(originals) and "pending" not in outcomes

    wait_for(is_judged)
    sent = wire.sent
    return settled(requester, task["id"]), sent


def test_the_selection_is_ready_after_a_tenth_of_the_bytes(phone, wire, requester, originals):
    task = publish(requester, budget=2)
    selection, sent = send_on_a_slow_link(phone, wire, requester, task, originals)
    assert len(selection["selected"]) == 2
    assert sent <= 0.1 * sum(map(len, originals.values()))

    # The link dies when it has carried less than three originals.
    wire.cut_at, wire.bytes_per_second = int(2.9 * min(map(len, originals.values()))), 8e6
    whole = wait_for(
        lambda: {row["file"] for row in rows_of(requester, task) if row["has_original"]}
    )
    assert whole <= set(selection["selected"])
    wire.cut_at = None
    expect(phone.queue).to_have_text("8 photos sent")
    settled(requester, task["id"])
    rows = rows_of(requester, task)
    assert {row["sha256"] for row in rows} == set(map(sha256, originals.values()))
    assert not any(row["preview_mismatch"] for row in rows)


def test_a_task_can_ask_for_selected_originals_only(phone, requester, originals):
    task = publish(requester, budget=1, originals="selected")
    phone.page.goto(task["join_url"])
    files = [as_file(*each) for each in originals.items()][:3]
    phone.page.set_input_files("#pick-photos", files)

    def picks_are_whole():
        rows = rows_of(requester, task)
        picks = [row["has_original"] for row in rows if row["outcome"] == "selected"]
        return (
            len(rows) == 3 and "pending" not in [row["outcome"] for row in rows] and picks == [True]
        )

    wait_for(picks_are_whole)
    expect(phone.queue).to_have_text("3 photos sent")
    waiting = sum(not row["has_original"] for row in rows_of(requester, task))
    assert waiting > 0
    expect(phone.cards.filter(has_text="Original kept here")).to_have_count(waiting)
    wait_for(lambda: phone.stored_photos() == waiting)


def test_a_server_fault_is_named_and_outlasted(new_page, requester):
    task, phone = publish(requester), Phone(new_page, service_workers="block")
    full = {"detail": "The server's disk is full.", "code": "disk_full"}
    phone.page.route("**/records/", lambda route: route.fulfill(status=507, json=full))
    phone.page.goto(task["join_url"])
    phone.page.set_input_files("#pick-photos", as_file("a.jpg", photo_bytes(2)))
    expect(phone.queue).to_contain_text("The server's disk is full")
    phone.page.unroute("**/records/")
    expect(phone.queue).to_have_text("1 photo sent")


def test_a_large_file_that_is_cut_short_or_sent_twice_leaves_no_trace(phone, requester, originals):
    task, content = publish(requester), originals["IMG_0.jpg"]
    requester.post(f"/api/v1/tasks/{task['id']}/photos/", files={"file": ("first.jpg", content)})
    phone.page.goto(task["join_url"])
    files = [as_file("again.jpg", content), as_file("cut.jpg", originals["IMG_15.jpg"][:900_000])]
    phone.page.set_input_files("#pick-photos", files)
    expect(phone.cards).to_contain_text(["already has this photo", "cut short"])
    assert [row["file"] for row in rows_of(requester, task)] == ["first.jpg"]


def test_a_refused_photo_stays_on_the_phone(phone, requester):
    task = publish(requester)
    shoot_after_closing(phone, requester, task)
    assert phone.stored_photos() == 1
    requester.patch(f"/api/v1/tasks/{task['id']}/", json={"closed": False})
    phone.page.click("[data-show=photos]")
    phone.cards.get_by_role("button", name="Try again").click()
    expect(phone.queue).to_have_text("1 photo sent")


def test_a_photo_taken_in_time_arrives_after_the_task_closes(phone, requester, wire):
    task = publish(requester)
    phone.stand_at(destination(TARGET, 0, 30))
    phone.start(link_through(wire.url, task))
    expect(phone.instruction).to_contain_text("north side")
    wire.cut_at = 0
    phone.photograph(textured_image())
    requester.patch(f"/api/v1/tasks/{task['id']}/", json={"closed": True})
    wire.cut_at = None
    expect(phone.queue).to_have_text("1 photo sent")


def test_photos_go_from_memory_when_storage_is_denied(phone, requester):
    task = publish(requester)
    phone.page.add_init_script(
        """for (const name of ["indexedDB", "localStorage"]) {
            Object.defineProperty(window, name, { get() { throw new DOMException("Denied"); } });
        }"""
    )
    phone.page.goto(task["join_url"])
    phone.page.set_input_files("#pick-photos", as_file("a.jpg", photo_bytes(2)))
    expect(phone.queue).to_have_text("1 photo sent")


def test_plain_http_takes_photos_from_the_camera_app(new_page, tmp_path, originals):
    with serving(tmp_path, ALLOWED_HOSTS="plain.test") as server:
        api = server.new_user("requester")
        task, phone = publish(api), Phone(new_page, permissions=[])
        phone.start(task["join_url"].replace("127.0.0.1", "plain.test"))
        assert not phone.page.evaluate("isSecureContext")
        with phone.page.expect_file_chooser() as asked:
            phone.page.click("#take-photo")
        asked.value.set_files(as_file("image.jpg", originals["IMG_0.jpg"]))
        expect(phone.queue).to_have_text("1 photo sent")
        assert [row["sha256"] for row in rows_of(api, task)] == [sha256(originals["IMG_0.jpg"])]
