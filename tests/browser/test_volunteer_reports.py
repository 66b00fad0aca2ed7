"""Answers, notes, urgent reports and new places, with signal and without."""

import re

from playwright.sync_api import expect

from harness.chromium import serious_faults
from harness.emulation import TARGET, link_through, publish, rows_of
from harness.live import wait_for
from harness.photo_files import textured_image
from selection.geo import destination
from tests.tasks_app.volunteer.fixtures import *  # noqa: F403

MARKUP = "<b>Roof</b> gone"
QUESTIONS = [
    {
        "key": "grade",
        "label": "Damage",
        "kind": "choice",
        "choices": ["None", MARKUP],
        "required": True,
    },
    {"key": "risks", "label": "Hazards", "kind": "several", "choices": ["Gas", "Glass", "Water"]},
    {"key": "open", "label": "Can it be reached?", "kind": "yes_no"},
    {"key": "empty", "label": "Is it empty?", "kind": "yes_no"},
    {"key": "storeys", "label": "Storeys", "kind": "number"},
    {"key": "constructor", "label": "Builder", "kind": "text"},
]


def listed(requester, url):
    found = requester.get(url).raise_for_status().json()
    return found["results"] if isinstance(found, dict) else found


def test_everything_said_with_no_signal_arrives_once_and_ahead_of_the_photos(
    phone, requester, wire
):
    values = {"title": "Mill Lane", "defaults": {"questions": QUESTIONS}}
    campaign, page = requester.post("/api/v1/campaigns/", json=values).json(), phone.page
    task = publish(requester, campaign=campaign["id"], title="No. 4")
    phone.stand_at(destination(TARGET, 0, 22))
    phone.start(link_through(wire.url, campaign))
    expect(page.locator("#app")).to_have_attribute("data-offline-ready", "yes")
    expect(page.locator("#question-menu button")).to_have_count(1)
    expect(page.locator("#map .neighbour")).to_have_count(1)
    expect(page.locator("#to-answer")).to_be_hidden()
    wire.cut_at = 0
    phone.stand_at(destination(TARGET, 0, 3))  # Beside the house, but at none of the route's spots.

    for seed in range(2):  # The questions wait, and nothing stands in the way of the next shot.
        phone.photograph(textured_image(seed))
        expect(page.locator("#to-answer")).to_contain_text("6 questions · No. 4")
    page.reload()
    page.click("#answer")
    form = page.locator("#questions")
    form.get_by_role("button", name="Send").click()
    for label in (MARKUP, "Gas", "Water"):
        form.get_by_label(label).check()
    form.get_by_label("No", exact=True).first.check()
    for _ in range(2):
        form.get_by_label("Yes").last.click()
    form.get_by_role("button", name="Later").click()
    page.click("#answer")
    form.get_by_label("Storeys").fill("0")
    assert serious_faults(page) == []
    form.get_by_role("button", name="Send").click()
    expect(page.locator("#to-answer")).to_be_hidden()

    page.click("[data-show=photos]")
    phone.cards.first.locator(".open").click()
    for note in ("A slip of the thumb", MARKUP):
        page.fill("#note-form input", note)
        page.click("#note-form button")
    page.locator("#note-list button").first.click()
    expect(page.locator("#note-list .said")).to_have_text([MARKUP])
    page.click("[data-closes=details]")

    page.click("#open-reports")
    page.click("#open-place")
    page.fill("#place [name=title]", "The shed")
    textured_image(2).save(phone.feed, "jpeg")
    page.click("#place [value=photo]")
    expect(page.locator("#camera .say")).to_contain_text("The shed")
    phone.shoot()
    phone.close_camera()

    page.click("#open-reports")
    page.click("#open-urgent")
    expect(page.locator("#urgent")).to_contain_text("This is not an emergency call.")
    page.fill("#urgent [name=note]", "Smell of gas")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Send to the team").click()
    expect(phone.queue).to_contain_text(
        re.compile("No signal · 5 reports still to send · 3 photos")
    )
    page.reload()
    expect(page.locator("#report-news")).to_contain_text("not sent yet")

    taken = []
    page.on("response", lambda answer: answer.request.method == "POST" and taken.append(answer.url))
    wire.cut_at = None
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(phone.queue).to_have_text("3 photos sent")
    expect(page.locator("#report-news")).to_contain_text(
        re.compile("Urgent report (sent|saved) at")
    )
    calls = [url.split("/")[-2] for url in taken if not re.search("/(join|guidance)/", url)]
    assert calls[:5] == ["findings", "findings", "notes", "proposals", "records"]

    page.reload()
    expect(phone.queue).to_have_text("3 photos sent")
    api_url = f"/api/v1/campaigns/{campaign['id']}/"
    findings = listed(requester, f"/api/v1/tasks/{task['id']}/findings/")
    answered, urgent = sorted(findings, key=lambda each: each["urgent"])
    expected = {"grade": MARKUP, "risks": ["Gas", "Water"], "open": False, "storeys": 0}
    assert (answered["answers"], urgent["note"]) == (expected, "Smell of gas")
    assert len(set(answered["photos"]) & {row["id"] for row in rows_of(requester, task)}) == 2
    assert [note["text"] for note in listed(requester, f"{api_url}notes/")] == [MARKUP]
    [place] = listed(requester, f"{api_url}proposals/")
    assert (place["title"], len(place["photos"])) == ("The shed", 1)


def test_a_task_with_no_questions_asks_and_loads_nothing_more(phone, requester):
    task, page, loaded = publish(requester), phone.page, []
    page.on("request", lambda request: loaded.append(request.url))
    phone.stand_at(destination(TARGET, 0, 30))
    phone.start(task["join_url"])
    phone.photograph(textured_image())
    expect(phone.queue).to_have_text("1 photo sent")
    assert page.locator(".alerts").bounding_box()["height"] == 0
    assert not [url for url in loaded if re.search(r"(questions|reference)\.js|/briefing/", url)]

    requester.patch(f"/api/v1/tasks/{task['id']}/", json={"closed": True})
    page.click("#open-reports")
    page.click("#open-urgent")
    page.get_by_role("button", name="Send to the team").click()
    expect(page.locator("#report-news")).to_contain_text("Nobody has been told")
    page.click("#report-news-button")
    requester.patch(f"/api/v1/tasks/{task['id']}/", json={"closed": False})
    page.locator("#report-list").get_by_role("button", name="Try again").click()
    expect(page.locator("#report-list .badge")).to_have_text("Sent")
    wait_for(lambda: listed(requester, f"/api/v1/tasks/{task['id']}/findings/"))
