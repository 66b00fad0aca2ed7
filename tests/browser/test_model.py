"""A 3D task's page, from a gap in its set to a preview on the map."""

from playwright.sync_api import expect

from harness.chromium import PHONE, serious_faults
from harness.live import sign_in
from tests.browser.results import send
from tests.support.orbits import CENTRE, shot_from


def test_a_gap_is_marked_then_filled_and_a_preview_is_built(server, new_page):
    api, page = server.new_user("gap-filler"), new_page(PHONE)
    task = {"title": "Hall", "lat": CENTRE[0], "lon": CENTRE[1], "purpose": "3d-model"}
    task_id = api.post("/api/v1/tasks/", json=task).json()["id"]

    def shoot(*bearings_deg):
        send(api, task_id, [(f"{each}.jpg", shot_from(each)) for each in bearings_deg])

    shoot(140, 150, 160, 220, 230, 240)
    sign_in(page, server, "gap-filler")
    page.goto(f"{server.url}/tasks/{task_id}/")
    page.get_by_role("button", name="3D has 1 gap").click()
    expect(page.locator("#model-gaps .tile")).to_have_count(2)
    assert serious_faults(page) == []
    page.locator("#model-gaps").get_by_role("button", name="Show on the map").click()
    expect(page.locator(".one-more")).to_be_in_viewport()

    shoot(172, 184, 196, 208)
    expect(page.locator(".one-more")).to_have_count(0)
    page.get_by_role("button", name="3D", exact=True).click()
    page.context.set_offline(True)
    page.get_by_role("button", name="Build a preview").click()
    expect(page.locator("#model-error")).to_contain_text("no connection")
    page.context.set_offline(False)
    page.get_by_role("button", name="Build a preview").click()
    expect(page.locator("#model-state")).to_contain_text("picks are in a model", timeout=120_000)
    expect(page.locator("#model-verdict")).to_contain_text("picks join in one model")
    expect(page.locator("#model-error")).to_be_hidden()
    expect(page.locator(".leaflet-image-layer")).to_have_js_property("naturalWidth", 600)
    page.get_by_role("button", name="Remove").click()
    expect(page.locator(".leaflet-image-layer")).to_have_count(0)
