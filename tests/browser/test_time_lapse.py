"""A photo post's months: played, wiped, aligned by hand, downloaded, and a change outlined."""

import base64
import io
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from harness.chromium import serious_faults
from harness.live import settled, sign_in
from selection.alignment import geometry
from tests.browser.results import send
from tests.support.engine_photos import stranger
from tests.support.series import BEARING_DEG, PROBES, collapsed, moved_view, shift
from tests.support.web import TARGET, photo_at

PLAYED = """async (source) => {
  const video = Object.assign(document.createElement("video"), { src: source, muted: true });
  await video.play();
  await new Promise((resolve) => video.addEventListener("ended", resolve));
  return [video.duration, video.videoWidth > 0];
}"""


def picture_of(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("L"), float)


def test_a_photo_post_month_after_month(server, new_page):
    api, page = server.new_user("keeper"), new_page()
    sign_in(page, server, "keeper")
    terms = {"purpose": "time-series", "period": "month", "budget": None, "radius_m": 500}
    place = {"title": "Post", "lat": TARGET[0], "lon": TARGET[1]}
    task_id = api.post("/api/v1/tasks/", json=place | terms).json()["id"]
    images = {month: moved_view(shift(month)) for month in (1, 2, 3)}
    images |= {4: stranger(0), 5: moved_view(shift(5), image=collapsed())}
    files = [
        (f"{month}.jpg", photo_at(BEARING_DEG, image=image, taken_at=f"2026-0{month}-10T12:00"))
        for month, image in images.items()
    ]
    send(api, task_id, files)
    photos = api.get(f"/api/v1/tasks/{task_id}/photos/").json()["results"]
    odd = next(each["id"] for each in photos if each["file"] == "4.jpg")
    api.post(f"/api/v1/tasks/{task_id}/decisions/", json={"ids": [odd], "decision": "pin"})
    settled(api, task_id)

    page.goto(f"{server.url}/tasks/{task_id}/#change")
    expect(page.locator("#viewer-title")).to_have_text("5.jpg")
    expect(page.locator("#viewer .outline")).to_have_count(1)
    assert serious_faults(page) == []
    page.keyboard.press("Escape")
    expect(page.locator("#open-changes")).to_have_text("1 change")

    page.click("#open-time-lapse")
    date, screen = page.locator(".player-date"), page.locator(".player .stage")
    expect(page.locator("#compare-left-out li span")).to_have_text("April 2026, 4.jpg")
    expect(date).to_have_text("May 2026")
    page.get_by_role("button", name="Play").click()
    expect(date).not_to_have_text("May 2026")
    page.get_by_label("Date", exact=True).press("Home")
    expect(date).to_have_text("January 2026")
    january = picture_of(screen)
    page.keyboard.press("ArrowRight")
    expect(date).to_have_text("February 2026")
    assert np.abs(picture_of(screen) - january).mean() < 4
    assert serious_faults(page) == []

    page.get_by_role("button", name="Align April 2026").click()
    expect(page.locator("#by-hand-save")).to_be_disabled()
    for spot in PROBES[:3]:
        for sheet, at in zip(
            page.locator(".spot-sheet img").all(),
            [spot, geometry.moved(shift(1), spot[None])[0]],
            strict=True,
        ):
            sheet.evaluate("(picture) => picture.decode()")
            box = sheet.bounding_box()
            sheet.click(position={"x": at[0] * box["width"], "y": at[1] * box["height"]})
    page.context.set_offline(True)
    page.click("#by-hand-save")
    expect(page.locator("#by-hand-error")).to_contain_text("no connection")
    page.context.set_offline(False)
    page.click("#by-hand-save")
    expect(date).to_have_text("April 2026")
    expect(page.locator("#compare-left-out")).to_be_hidden()

    page.get_by_label("Blur people in downloads").uncheck()
    with page.expect_download() as started:
        page.get_by_role("button", name="Download the video").click()
    video = base64.b64encode(Path(started.value.path()).read_bytes()).decode()
    assert new_page().evaluate(PLAYED, f"data:video/mp4;base64,{video}") == [2.5, True]

    page.click("#compare-adjust")
    page.get_by_role("button", name="Align automatically").click()
    expect(page.locator("#compare-left-out li span")).to_have_text("April 2026, 4.jpg")

    page.select_option("#compare [name=layout]", "wipe")
    expect(page.locator("#compare .layer-tag")).to_have_text(["January 2026", "May 2026"])
