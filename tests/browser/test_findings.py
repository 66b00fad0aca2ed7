"""From a preset, through an answer given with no signal and an editor's grade, to the report."""

from playwright.sync_api import expect

from harness.chromium import serious_faults
from harness.emulation import TARGET, link_through, publish
from harness.live import settled, sign_in, wait_for
from harness.photo_files import textured_image
from selection.geo import destination
from tests.support.web import photo_at
from tests.tasks_app.findings.test_xlsform import CHOICES, SURVEY, workbook
from tests.tasks_app.volunteer.fixtures import *  # noqa: F403

MARKUP = '<img src=x onerror="alert(1)">'


def signed_in(new_page, server, requester):
    page = new_page()
    sign_in(page, server, requester.get("/api/v1/me/").json()["account"]["username"])
    return page


def test_from_a_preset_to_the_reports_totals(new_page, server, requester, phone, wire):
    campaign = requester.post("/api/v1/campaigns/", json={"title": "Mill Lane"}).json()
    pages = f"{server.url}/campaigns/{campaign['id']}/"
    house = publish(requester, campaign=campaign["id"], title="No. 4")
    lat, lon = destination(TARGET, 90, 300)
    shop = publish(requester, campaign=campaign["id"], title="No. 8", lat=lat, lon=lon)
    requester.post(f"/api/v1/tasks/{shop['id']}/findings/", json={"note": MARKUP})

    def assessment():
        return requester.get(f"/api/v1/tasks/{house['id']}/assessment/").json()

    desk = signed_in(new_page, server, requester)
    desk.goto(f"{pages}questions/")
    desk.get_by_role("button", name="FEMA").click()
    desk.get_by_role("button", name="Save questions").click()
    expect(desk.locator("#state")).to_have_text("Saved.")

    phone.stand_at(destination(TARGET, 0, 22))
    phone.start(link_through(wire.url, campaign))
    expect(phone.instruction).to_contain_text("Take a photo of No. 4")
    expect(phone.page.locator("#question-menu")).to_contain_text("No. 4")
    expect(phone.page.locator("#app")).to_have_attribute("data-offline-ready", "yes")
    wire.cut_at = 0
    phone.photograph(textured_image(1))
    phone.page.click("#answer")
    phone.page.locator("#questions").get_by_label("Minor").check()
    phone.page.locator("#questions").get_by_role("button", name="Send").click()
    expect(phone.page.locator("#to-answer")).to_be_hidden()
    assert assessment()["answers"] == {}
    wire.cut_at = None
    phone.page.evaluate("dispatchEvent(new Event('online'))")
    wait_for(lambda: phone.page.evaluate("true") and assessment()["photos"])
    assert assessment()["answers"] == {"fema_damage": "Minor"}
    settled(requester, house["id"])

    desk.goto(f"{pages}assess/")
    expect(desk.locator("#name")).to_have_text("No. 4")
    expect(desk.locator(".opinions strong")).to_have_text(["Minor"])
    for key in ("4", "m", "ArrowLeft", "Enter"):
        desk.keyboard.press(key)
    desk.keyboard.type(f"{MARKUP}\n")
    expect(desk.locator("#notes")).to_contain_text(MARKUP)
    assert serious_faults(desk) == []
    desk.context.set_offline(True)
    desk.keyboard.press("Enter")
    expect(desk.locator("#problem")).to_contain_text("No. 4 was not saved")
    desk.context.set_offline(False)
    desk.keyboard.press("Enter")
    expect(desk.locator("#name")).to_have_text("No. 8")
    expect(desk.locator("#history")).to_contain_text(MARKUP)
    desk.keyboard.press("k")
    expect(desk.locator("legend")).to_contain_text("People disagree")
    expect(desk.get_by_label("Major")).to_be_checked()
    desk.keyboard.press("j")
    expect(desk.locator("#name")).to_have_text("No. 8")
    desk.keyboard.type("1\n")
    expect(desk.locator("#finished")).to_contain_text("Nothing is waiting")
    assert [(each["x"], each["y"]) for each in assessment()["photos"][0]["notes"]] == [(0.48, 0.5)]

    desk.goto(f"{pages}questions/")
    desk.get_by_label("Choice", exact=True).nth(3).fill("Severe")
    expect(desk.get_by_label("Earlier answers of “Major”")).to_be_checked()
    desk.get_by_role("button", name="Save questions").click()
    expect(desk.locator("#state")).to_have_text("Saved.")

    desk.goto(f"{pages}report/")
    rows = desk.get_by_role("table", name="Degree of damage").get_by_role("row")
    for grade, count in [("No damage", "1"), ("Minor", "0"), ("Severe", "1")]:
        expect(rows.filter(has_text=grade).get_by_role("cell").first).to_have_text(count)

    requester.post(f"/api/v1/tasks/{house['id']}/photos/", files={"file": photo_at(180)})
    settled(requester, house["id"])
    desk.goto(f"{pages}assess/")
    expect(desk.locator("#need")).to_have_text("Photos changed")


def test_editing_a_form_accepting_a_place_and_adding_a_webhook(new_page, server, requester):
    campaign = requester.post("/api/v1/campaigns/", json={"title": "Ford"}).json()
    api, page = f"/api/v1/campaigns/{campaign['id']}/", signed_in(new_page, server, requester)
    pages = server.url + api.removeprefix("/api/v1")

    page.goto(f"{pages}questions/")
    page.click("#add")
    page.keyboard.type(MARKUP)
    page.get_by_label("Choice", exact=True).first.focus()
    page.keyboard.type("Dry\nconstructor\nWet")
    form = workbook(survey=SURVEY[:3], choices=CHOICES)
    page.set_input_files("#file", {"name": "form.xlsx", "mimeType": "text/plain", "buffer": form})
    expect(page.locator("#left-out")).to_contain_text("Row 2, start")
    page.get_by_label("Move up").last.click()
    page.get_by_role("button", name="Save questions").dblclick()
    expect(page.locator("#state")).to_have_text("Saved.")
    imported, typed = requester.get(f"{api}questions/").json()["questions"]
    assert (imported["key"], typed["label"]) == ("damage", MARKUP)
    assert typed["choices"] == ["Dry", "constructor", "Wet"]
    requester.put(f"{api}questions/", json={"questions": [typed]})
    page.get_by_role("button", name="Save questions").click()
    expect(page.locator("#problem")).to_contain_text("Someone changed these questions")

    report = {"urgent": True, "title": MARKUP, "answers": {typed["key"]: "Wet"}}
    requester.post(f"{api}proposals/", json=report).raise_for_status()
    page.goto(f"{pages}places/")
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("#problem")).to_contain_text("Click on the map")
    page.click("#map")
    page.get_by_role("button", name="Accept").click()
    page.get_by_role("link", name="Assess it").click()
    expect(page.locator("#name")).to_have_text(MARKUP)
    page.click("#handled")
    expect(page.locator("#need")).to_have_text("Not assessed")
    page.keyboard.press("a")
    expect(page.get_by_label("Wet")).to_be_checked()
    page.keyboard.press("Enter")
    expect(page.locator("#finished")).to_contain_text("Nothing is waiting")

    page.goto(f"{pages}webhooks/")
    page.fill("[name=url]", f"{server.url}/healthz")
    page.click("#add button")
    expect(page.locator("#problem")).to_contain_text("private address")
