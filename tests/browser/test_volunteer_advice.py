"""The real engine's word on a volunteer's photos, as their phone shows it."""

import pytest
from playwright.sync_api import expect

from harness.emulation import TARGET, Phone, as_file, publish
from harness.live import settled
from harness.photo_files import photo_bytes
from selection.geo import destination
from tests.selection.methods.triselect.test_best_shot import with_finger
from tests.support.engine_photos import FRONT, building
from tests.tasks_app.volunteer.fixtures import *  # noqa: F403

WORDS = {
    "en-GB": ("Something covers the lens. Keep fingers", "may show something else. The requester"),
    "zh-CN": ("有东西挡住了镜头。请移开手指", "可能是别的东西"),
}


def shot(image, bearing_deg, heading_deg):
    lat, lon = destination(TARGET, bearing_deg, 45)
    return photo_bytes(image=image, lat=lat, lon=lon, heading_deg=heading_deg)


@pytest.mark.parametrize("locale", WORDS)
def test_a_covered_lens_and_a_lookalike_are_each_told_as_such(new_page, requester, locale):
    task, phone = publish(requester), Phone(new_page, locale=locale)
    for bearing_deg in FRONT:
        content = shot(building(bearing_deg), bearing_deg, (bearing_deg + 180) % 360)
        requester.post(f"/api/v1/tasks/{task['id']}/photos/", files={"file": content})
    settled(requester, task["id"])
    files = [as_file("finger.jpg", shot(with_finger(building(0)), 0, 180))] + [
        as_file(f"next-door-{n}.jpg", shot(building(340 + 8 * n, seed=5), 350 + 4 * n, 0))
        for n in range(3)
    ]
    phone.start(task["join_url"])
    phone.page.set_input_files("#pick-photos", files)
    retake, review = WORDS[locale]
    expect(phone.cards.locator(".verdict")).to_contain_text([retake, review, review, review])
    expect(phone.cards.locator(".row button")).to_have_count(0)
