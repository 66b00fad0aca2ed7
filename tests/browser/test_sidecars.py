"""Sidecars and a track in Add photos."""

from playwright.sync_api import expect

from harness.chromium import DESKTOP
from harness.emulation import TARGET, Phone, publish, rows_of
from harness.photo_files import gpx_track, photo_bytes, takeout_sidecar, xmp_sidecar
from selection.geo import destination
from tests.tasks_app.volunteer.fixtures import *  # noqa: F403

EAST = destination(TARGET, 90, 40)
TAKEN_AT = "2026-03-14T02:30:00Z"


def test_sidecars_come_with_a_folder_and_a_track_may_follow_with_no_signal(
    new_page, requester, tmp_path
):
    files = {
        "100/a.jpg": photo_bytes(1),
        "100/a.xmp": xmp_sidecar(*EAST),
        "101/a.jpg": photo_bytes(2, taken_at=TAKEN_AT),
        "b.png": photo_bytes(3, format="png"),
        "b.png.supplemental-metadata.json": takeout_sidecar(*EAST, TAKEN_AT),
        "stray.xmp": xmp_sidecar(*EAST),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    desk, task = Phone(new_page, permissions=[], device=DESKTOP), publish(requester)
    page = desk.page
    page.goto(task["join_url"])
    page.set_input_files("#pick-folder", tmp_path)
    toast = page.locator(".dock .toast")
    expect(toast).to_contain_text("2 photos got values from sidecars or tracks · stray.xmp was not")
    expect(desk.cards).to_have_count(3)

    page.context.set_offline(True)
    track = {"name": "walk.gpx", "mimeType": "", "buffer": gpx_track((TAKEN_AT, *EAST))}
    page.set_input_files("#pick-files", track)
    expect(desk.queue).to_contain_text("Keep this page open")
    page.context.set_offline(False)
    expect(toast).to_contain_text("1 photo got values", timeout=15_000)
    sources = {row["file"]: row["sources"]["lat"] for row in rows_of(requester, task)}
    assert sources == {"100/a.jpg": "sidecar", "101/a.jpg": "track", "b.png": "sidecar"}
    desk.cards.filter(has_text="101/a.jpg").click()
    expect(page.locator("#details")).to_contain_text("from a GPS track")
