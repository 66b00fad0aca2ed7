"""Choosing a list's sheet and code page in its preview."""

import pytest
from playwright.sync_api import expect

from harness.chromium import DESKTOP, PHONE, serious_faults
from harness.live import sign_in
from tests.tasks_app.campaigns.test_import_choices import workbook


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_what_is_chosen_in_the_preview_is_what_is_imported(server, new_page, device, request):
    name = f"importer-{request.node.callspec.id}"
    requester, page = server.new_user(name), new_page(device)
    campaign = requester.post("/api/v1/campaigns/", json={"title": "Survey"}).json()
    sign_in(page, server, name)
    page.goto(f"{server.url}/campaigns/{campaign['id']}/import/")

    def choose(content):
        page.set_input_files("#file", {"name": "list", "mimeType": "", "buffer": content})

    choose("title;lat;lon\nZákladní škola Třebíč;49,2;15,9\n".encode("cp1250"))
    expect(page.get_by_label("Read as")).to_have_value("cp1250")
    page.get_by_label("Read as").select_option("utf-8")
    expect(page.locator("#problem")).to_contain_text("not text in")
    page.get_by_label("Read as").select_option("cp1252")
    expect(page.locator("#rows")).to_contain_text("Tøebíè")

    choose(
        b'name,wkt,parcel\nHall,"POLYGON ((601790 5339480, 601820 5339480, 601820 5339495, '
        b'601790 5339495, 601790 5339480))",0071\n'
    )
    expect(page.locator("#problem")).to_contain_text("not in degrees")
    page.get_by_label("Projection").fill("32633")
    page.get_by_role("button", name="Use this projection").click()
    expect(page.locator("#rows")).to_contain_text("Footprint, 4 walls")
    expect(page.locator("#notes")).to_contain_text("kept with each task: parcel")

    choose(workbook(0, North=[("Mill", 47, 8)], South=[("Barn", 46, 8), ("Well", 46.1, 8)]))
    expect(page.locator("#notes")).to_contain_text("Left out: South")
    expect(page.get_by_label("Read as")).to_be_hidden()
    page.get_by_label("Sheet").select_option("South")
    expect(page.locator("#rows")).to_contain_text("Barn")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Import 2 tasks").click()
    expect(page.get_by_text("Barn").first).to_be_visible()
    page.wait_for_url(f"**/campaigns/{campaign['id']}/")
    tasks = requester.get("/api/v1/tasks/").json()["results"]
    assert {each["title"] for each in tasks} == {"Barn", "Well"}
