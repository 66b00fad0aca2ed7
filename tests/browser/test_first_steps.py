"""The places where someone new could get stuck."""

from playwright.sync_api import expect

from tests.browser.results import publish_by_form
from tests.chromium import serious_faults
from tests.live import sign_in
from tests.photo_files import photo_bytes
from tests.web import TARGET


def test_a_campaigns_form_follows_its_purpose(server, new_page):
    server.new_user("planner")
    page = new_page()
    page.goto(f"{server.url}/accounts/login/")
    assert serious_faults(page) == []
    sign_in(page, server, "planner")
    page.goto(f"{server.url}/campaigns/new/")
    expect(page.locator("[name=period]")).to_be_hidden()
    page.select_option("[name=purpose]", "time-series")
    expect(page.locator("[name=period]")).to_be_visible()
    expect(page.locator("[name=budget]")).to_have_value("")


def test_photos_from_a_camera_with_no_gps_lead_somewhere(server, new_page):
    api, page = server.new_user("no-gps"), new_page()
    sign_in(page, server, "no-gps")
    task_id, _ = publish_by_form(page, server, "Gate", TARGET)
    api.post(f"/api/v1/tasks/{task_id}/photos/", files={"file": ("a.jpg", photo_bytes(1))})
    expect(page.locator("#strip")).to_contain_text("empty the radius under Edit")
    page.get_by_role("link", name="Edit").click()
    page.fill("[name=radius_m]", "")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#strip .tile")).to_have_count(1)
    expect(page.locator("#sideless")).to_contain_text("1 photo with no position")
