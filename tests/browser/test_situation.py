"""A coordinator reads the situation off the board, and passes it on by link and to a GIS."""

import re
import subprocess
from uuid import uuid4

from playwright.sync_api import expect

from harness.chromium import PHONE, serious_faults
from harness.live import settled, sign_in
from harness.needs import program
from tests.support.shapes import box, line
from tests.support.web import photo_at
from tests.tasks_app.campaigns.situations import FORM

MARKUP = "<img src=x> Ltd"


def make_street(api):
    """A levee and twelve footprints, of which two are destroyed and one is damaged."""
    body = {"title": "River Street", "defaults": {"questions": FORM}}
    campaign = api.post("/api/v1/campaigns/", json=body).json()["id"]
    places = [
        {
            "title": f"House {at + 1}",
            "shape": box(30 * at - 10, -8, 30 * at + 10, 8),
            "attributes": {"owner": MARKUP if at % 2 else "Council", "parcel": f"{at:04}"},
        }
        for at in range(12)
    ]
    places.append({"title": "Levee", "shape": line((0, -60), (330, -70))})
    tasks = [
        api.post("/api/v1/tasks/", json=each | {"campaign": campaign}).json()["id"]
        for each in places
    ]
    for task, grade in zip(tasks, ["Destroyed", "Destroyed", "Minor"], strict=False):
        finding = {
            "id": str(uuid4()),
            "answers": {"grade": grade, "people": 2, "remark": "Private"},
        }
        api.post(f"/api/v1/tasks/{task}/findings/", json=finding).raise_for_status()
    photo = api.post(f"/api/v1/tasks/{tasks[0]}/photos/", files={"file": photo_at(0, 25)}).json()
    settled(api, tasks[0])
    approval = {"ids": [photo["id"]], "is_approved": True}
    api.post(f"/api/v1/tasks/{tasks[0]}/decisions/", json=approval).raise_for_status()
    cordon = {"shape": box(0, 20, 40, 40)}
    api.post(f"/api/v1/campaigns/{campaign}/keep-out/", json=cordon).raise_for_status()
    return campaign, tasks


def ogrinfo(url, *options):
    command = [program("ogrinfo"), "-ro", "-oo", "PAGE_SIZE=5", *options, f"OAPIF:{url}", "tasks"]
    return subprocess.run(command, capture_output=True, text=True)


def read_the_board(page, api, tasks):
    rows, legend = page.locator("#tasks li"), page.locator("#legend button")
    expect(legend).to_have_text(["None0", "Minor1", "Destroyed2", "No answer10"])
    expect(rows.first.locator(".ring polygon")).to_have_count(4)
    expect(page.locator("#map .keep-out-area")).to_be_visible()
    legend.filter(has_text="Destroyed").click()
    expect(rows).to_have_count(2)
    page.get_by_label("Colour by").select_option("owner")
    expect(legend).to_have_text([f"{MARKUP}1", "Council1", "No value0"])
    page.reload()
    expect(rows).to_have_count(2)
    assert serious_faults(page) == []
    page.get_by_role("button", name="Remove the filter Damage: Destroyed").click()
    page.get_by_label("Colour by").select_option("People inside")
    expect(page.locator("#sum")).to_have_text("Total 6, average 2")

    alarm = {"id": str(uuid4()), "urgent": True, "note": "Smoke"}
    api.post(f"/api/v1/tasks/{tasks[7]}/findings/", json=alarm).raise_for_status()
    page.get_by_role("button", name="1 called urgent").click()
    expect(rows).to_have_text([re.compile("House 8")])
    page.get_by_role("button", name="1 called urgent").click()
    page.get_by_label("Search tasks").fill("0004")
    expect(rows).to_have_text([re.compile("House 5.*parcel: 0004")])
    page.locator("#map").click()  # The map now shows that one footprint, in its middle.
    page.wait_for_url(f"**/tasks/{tasks[4]}/")


def test_from_the_board_to_outsiders_and_a_gis(server, new_page):
    api, page = server.new_user("situation-owner"), new_page()
    campaign, tasks = make_street(api)
    sign_in(page, server, "situation-owner")
    page.goto(f"{server.url}/campaigns/{campaign}/")
    read_the_board(page, api, tasks)

    page.goto(f"{server.url}/campaigns/{campaign}/")
    page.get_by_text("More ▾").click()
    page.get_by_role("link", name="Share and connect").click()
    page.get_by_label("Damage").check()
    page.get_by_role("button", name="Make link").click()
    outsider = new_page(PHONE)
    outsider.goto(page.get_by_label("Shared link").input_value())
    outsider.get_by_role("button", name="House 1", exact=True).click()
    expect(outsider.locator("#place dd")).to_have_text(["Destroyed", "Started"])
    expect(outsider.locator("#place img")).not_to_have_js_property("naturalWidth", 0)
    assert serious_faults(outsider) == []

    page.get_by_role("button", name="Make key").dblclick()
    address = page.get_by_label("Address of the live layers").input_value()
    page.get_by_label("Mail it to me").select_option("7")
    expect(page.locator("#saved")).to_be_visible()
    expect(page.locator("#keys li")).to_have_count(1)
    assert serious_faults(page) == []
    read = ogrinfo(address)
    assert (read.returncode, read.stderr, read.stdout.count("OGRFeature(")) == (0, "", 13)
    for expected in ("grade (String) = Destroyed", "people (Real) = 2", "parcel (String) = 0004"):
        assert expected in read.stdout
    assert "POLYGON ((" in read.stdout and "LINESTRING (" in read.stdout
    root, _, key = address.partition("?key=")
    corner = [str(each) for at in (0, 2) for each in box(25, -1, 55, 1)["coordinates"][0][at]]
    assert (
        ogrinfo(root, "-oo", f"USERPWD=gis:{key}", "-spat", *corner).stdout.count("OGRFeature(")
        == 2
    )
    other = f"Authorization: {server.new_user('situation-outsider').headers['Authorization']}"
    assert "Feature Count: 0" in ogrinfo(root, "--config", "GDAL_HTTP_HEADERS", other).stdout
    assert ogrinfo(root).returncode != 0

    page.locator("#link").get_by_role("button", name="Revoke").click()
    page.locator("#keys").get_by_role("button", name="Revoke").click()
    expect(page.locator("#keys li")).to_have_count(0)
    assert ogrinfo(address).returncode != 0
    assert outsider.reload().status == 404
