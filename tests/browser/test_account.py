"""Inviting a newcomer, handing a campaign over and leaving, as people do it."""

import pytest
from playwright.sync_api import expect

from harness.chromium import DESKTOP, PHONE, serious_faults
from harness.live import PASSWORD, sign_in
from tests.support.web import TARGET, photo_at


@pytest.mark.parametrize(("size", "device"), [("desk", DESKTOP), ("phone", PHONE)])
def test_an_owner_brings_in_a_successor_and_leaves(server, new_page, size, device):
    api, page = server.new_user(f"leaver-{size}"), new_page(device)
    place = {"lat": TARGET[0], "lon": TARGET[1]}
    campaign = api.post("/api/v1/campaigns/", json={"title": "Flood survey"}).json()["id"]
    for values in ({"title": "Bridge", "campaign": campaign}, {"title": "Gate"}):
        task = api.post("/api/v1/tasks/", json=place | values).json()["id"]
        api.post(f"/api/v1/tasks/{task}/photos/", files={"file": photo_at(0)})
    sign_in(page, server, f"leaver-{size}")
    page.goto(f"{server.url}/account/")
    page.get_by_label("type its name").fill("Flood")
    page.get_by_role("button", name="Delete this campaign").click()
    expect(page.get_by_text("That is not the name")).to_be_in_viewport()
    assert serious_faults(page) == []

    page.get_by_role("link", name="make a teammate its owner").click()
    expect(page.get_by_text("Whoever opens it can create an account")).to_be_visible()
    page.get_by_label("Role that the link gives").select_option("owner")
    page.get_by_role("button", name="Make link").dblclick()
    link = page.get_by_label("Invitation link").input_value()
    successor = new_page(device)
    successor.goto(link)
    successor.get_by_label("User name").fill(f"successor-{size}")
    successor.get_by_label("Password", exact=True).fill(PASSWORD)
    successor.get_by_role("button", name="Create account").click()
    expect(successor.get_by_role("link", name="Flood survey")).to_be_visible()
    assert api.get(f"/api/v1/campaigns/{campaign}/team/").json()["invitations"] == []

    page.goto(f"{server.url}/account/")
    expect(page.get_by_text("The task Gate, with 1 photo")).to_be_visible()
    expect(page.get_by_text("Your teams keep the 1 photo")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Password").fill("a wrong one")
    page.get_by_role("button", name="Delete my account").click()
    expect(page.get_by_text("That is not your password")).to_be_in_viewport()
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Delete my account").click()
    expect(page.get_by_text("Your account is deleted")).to_be_visible()
    photos = successor.request.get(f"{server.url}/api/v1/campaigns/{campaign}/photos/").json()
    assert [each["credit"] for each in photos["results"]] == [""]
