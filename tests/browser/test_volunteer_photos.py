"""Picking files, My photos, finding a task, and what every page owes its reader."""

import re

import pytest
from playwright.sync_api import expect

from harness.chromium import DESKTOP, PHONE, serious_faults
from harness.emulation import TARGET, Phone, as_file, link_through, publish, rows_of
from harness.live import wait_for
from harness.photo_files import photo_bytes
from selection.geo import destination
from tests.tasks_app.volunteer.fixtures import *  # noqa: F403

MARKUP = "<img src=x onerror=alert(1)>"


def near(seed, distance_m=40, **tags):
    lat, lon = destination(TARGET, 40 * seed, distance_m)
    return photo_bytes(seed, lat=lat, lon=lon, **tags)


@pytest.fixture
def desk(new_page):
    return Phone(new_page, permissions=[], device=DESKTOP)


def test_a_folder_goes_up_as_it_comes_and_each_bad_file_gets_its_cause(desk, requester, tmp_path):
    files = {
        "100/DJI_0001.JPG": near(1),
        "101/DJI_0001.JPG": near(2),
        "101/copy.jpg": near(2),
        "塔.heic": near(3, format="heic"),
        "no extension": near(4, format="png"),
        "far.jpg": near(5, 640),
        "cut.jpg": near(6)[:30_000],
        "notes.jpg": b"Not a photo at all, just some notes.",
        "empty.jpg": b"",
        "100/._DJI_0001.JPG": b"\0\5\26\7",
        "Thumbs.db": b"\xd0\xcf",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    task, page = publish(requester), desk.page
    page.goto(task["join_url"])
    page.set_input_files("#pick-folder", tmp_path)
    expect(desk.queue).to_have_text("4 photos sent")
    expect(desk.cards).to_have_count(9)
    causes = {
        "far.jpg": "Taken 640 m from the target; the limit is 500 m",
        "cut.jpg": "cut short",
        "notes.jpg": "not a photo",
        "empty.jpg": "empty",
    }
    for name, cause in causes.items():
        expect(desk.cards.filter(has_text=name).locator(".verdict")).to_contain_text(cause)
    expect(desk.cards.filter(has_text="already has this photo")).to_have_count(1)
    rows = {row["file"]: row for row in rows_of(requester, task)}
    assert len(rows) == 4
    assert rows.keys() > {"100/DJI_0001.JPG", "塔.heic", "no extension"}
    assert "far.jpg" not in rows

    page.click("#send-held")
    expect(desk.queue).to_have_text("5 photos sent")
    page.reload()
    page.set_input_files("#pick-folder", tmp_path)
    expect(page.locator(".dock .toast")).to_have_text("5 photos had been added before")


def test_dropped_photos_are_sent_and_their_names_stay_text(desk, requester):
    task = publish(requester, title=MARKUP, description=MARKUP)
    desk.page.goto(task["join_url"])
    expect(desk.page.locator("#list-ready")).to_be_visible()
    dropped = desk.page.evaluate_handle(
        """([name, bytes]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [MARKUP, list(near(1, size=(200, 150)))],
    )
    desk.page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    expect(desk.queue).to_have_text("1 photo sent")
    expect(desk.cards.locator(".open")).to_have_text(MARKUP)
    expect(desk.instruction).to_contain_text(MARKUP)
    expect(desk.page.locator("img[src=x]")).to_have_count(0)


def test_a_dropped_folder_is_sent_with_all_that_is_under_it(desk, requester, tmp_path):
    card, clutter = tmp_path / "card", [f"100/._{number}" for number in range(120)]
    photos = {"100/a.jpg": near(1), "100/z.jpg": near(2), "101/deeper/a.jpg": near(3)}
    # A browser lists a folder a hundred names at a time.
    for name, content in (photos | dict.fromkeys(clutter, b"")).items():
        (card / name).parent.mkdir(parents=True, exist_ok=True)
        (card / name).write_bytes(content)
    (tmp_path / "loose.jpg").write_bytes(near(4))
    task = publish(requester)
    desk.page.goto(task["join_url"])
    expect(desk.page.locator(".drop")).to_be_visible()
    desk.drop(card, tmp_path / "loose.jpg")
    expect(desk.queue).to_have_text("4 photos sent")
    assert {row["file"] for row in rows_of(requester, task)} == {*photos, "loose.jpg"}


def test_a_gallery_photo_never_gets_the_phones_position(phone, requester):
    task = publish(requester)
    phone.stand_at(destination(TARGET, 0, 70))
    phone.start(task["join_url"])
    expect(phone.instruction).to_contain_text("Walk")
    phone.page.set_input_files("#pick-photos", as_file("old.jpg", photo_bytes(1)))
    expect(phone.queue).to_have_text("1 photo sent")
    expect(phone.cards.get_by_role("button", name="Place on the map")).to_be_visible()
    assert [(row["lat"], row["taken_at"]) for row in rows_of(requester, task)] == [(None, None)]


def test_a_cards_clock_is_shifted_and_its_photos_then_go_up(desk, requester):
    window = {"starts_at": "2026-03-14T10:00:00+08:00"}
    task, page = publish(requester, **window), desk.page
    page.goto(task["join_url"])
    early = [near(seed, taken_at=f"2026-03-14T03:0{seed}:00+08:00") for seed in (1, 2)]
    page.set_input_files(
        "#pick-photos", [as_file(f"{n}.jpg", each) for n, each in enumerate(early)]
    )
    expect(page.locator("#held")).to_contain_text("2 photos do not meet")
    expect(desk.cards.get_by_role("button", name="Correct")).to_have_count(2)
    page.check("#tick-all")
    page.click("#correct-ticked")
    page.fill("[name=shift_hours]", "8")
    page.fill("[name=height_m]", "12")
    page.click("#correction .primary")
    expect(desk.queue).to_have_text("2 photos sent")
    assert [(row["taken_at"], row["height_m"]) for row in rows_of(requester, task)] == [
        ("2026-03-14T11:01:00+08:00", 12),
        ("2026-03-14T11:02:00+08:00", 12),
    ]
    desk.cards.first.locator(".open").click()
    values = page.locator("#details .values > div")
    expect(values.filter(has_text="Height")).to_contain_text("12 mcorrected by hand")
    expect(values.filter(has_text="Position")).to_contain_text("from the file")
    page.click("#details [data-part=correct]")
    page.click("#correction [data-part=undo]")
    expect(values.filter(has_text="Time")).to_contain_text("03:01:00 UTC+08:00from the file")


def test_the_terms_come_once_and_credit_and_withdrawal_reach_the_server(phone, requester):
    task, page = publish(requester), phone.page
    page.on("dialog", lambda asked: asked.accept())
    page.goto(task["join_url"])
    expect(page.locator(".welcome")).to_contain_text(
        re.compile("CC BY 4.0.*What is collected", re.S)
    )
    page.fill(".welcome [name=nickname]", "River")
    page.click("#agree")
    page.set_input_files("#pick-photos", [as_file(f"{seed}.jpg", near(seed)) for seed in (1, 2)])
    expect(phone.queue).to_have_text("2 photos sent")
    page.reload()
    expect(page.locator(".welcome")).to_be_hidden()
    kept, gone = rows_of(requester, task)
    assert kept["credit"] == "River"
    page.click("[data-show=photos]")
    phone.cards.filter(has_text=gone["file"]).locator(".open").click()
    page.click("#details [data-part=withdraw]")
    expect(phone.cards).to_have_count(1)
    assert requester.get(f"/api/v1/photos/{gone['id']}/original/").status_code == 404
    page.click("#open-about")
    page.click("#delete-me")
    page.wait_for_url("**/explore/")
    assert rows_of(requester, task) == []


def test_a_photo_that_the_requester_deleted_leaves_the_list(desk, requester):
    task = publish(requester)
    desk.page.goto(task["join_url"])
    desk.page.set_input_files("#pick-photos", as_file("a.jpg", near(1)))
    expect(desk.queue).to_have_text("1 photo sent")
    requester.delete(f"/api/v1/photos/{rows_of(requester, task)[0]['id']}/")
    desk.page.reload()
    expect(desk.page.locator("#list-ready")).to_be_visible()
    assert rows_of(requester, task) == []


def test_explore_leads_to_the_nearest_public_task(phone, server, requester):
    here = (-41.29, 174.78)
    for title, distance_m in [("the far pier", 4000), ("the near pier", 300), ("the mill", 10)]:
        lat, lon = destination(here, 90, distance_m)
        publish(requester, title=title, lat=lat, lon=lon, is_public=True)
    publish(requester, title="the private pier", lat=here[0], lon=here[1])
    phone.stand_at(here)
    phone.page.goto(f"{server.url}/explore/")
    phone.page.fill("#search", "pier")
    tasks = phone.page.locator(".task")
    expect(tasks).to_have_text([re.compile("near pier.*300 m"), re.compile("far pier.*4 km")])
    assert serious_faults(phone.page) == []
    tasks.first.click()
    phone.page.click("#agree")
    expect(phone.instruction).to_have_text("Walk 270 m to the west side and face the near pier")


def test_the_first_load_is_under_200_kb(phone, requester, wire):
    phone.stand_at(destination(TARGET, 0, 70))
    phone.start(link_through(wire.url, publish(requester)))
    expect(phone.instruction).to_contain_text("Walk")
    expect(phone.page.locator("#app")).to_have_attribute("data-offline-ready", "yes")
    assert wire.received < 200_000
    assert phone.devtools.send("Page.getAppManifest")["errors"] == []


@pytest.mark.parametrize(
    ("device", "scheme", "locale"), [(PHONE, "light", "en-GB"), (DESKTOP, "dark", "zh-CN")]
)
def test_axe_finds_no_serious_fault(new_page, requester, device, scheme, locale):
    phone = Phone(new_page, device=device, color_scheme=scheme, locale=locale)
    task, page = publish(requester), phone.page
    phone.stand_at(destination(TARGET, 0, 70))
    page.goto(task["join_url"])
    expect(page.locator("#agree")).to_be_visible()
    assert serious_faults(page) == []
    page.click("#agree")
    expect(page.locator("#unreachable")).to_be_visible()
    assert serious_faults(page) == []
    files = [near(1), near(2, 900), photo_bytes(3), b"Not a photo at all, just some notes."]
    page.set_input_files(
        "#pick-photos", [as_file(f"{n}.jpg", each) for n, each in enumerate(files)]
    )
    expect(page.locator(".photo .badge.bad")).to_have_count(2)
    wait_for(lambda: len(rows_of(requester, task)) == 2)
    assert serious_faults(page) == []
    phone.cards.last.locator(".open").click()
    assert serious_faults(page) == []
