"""From an uploaded reference picture to a public page in another site's frame."""

import io

from PIL import Image
from playwright.sync_api import expect

from harness.chromium import PHONE, serious_faults
from harness.live import sign_in, wait_for
from tests.browser.results import send
from tests.support.people import detail_left, with_person
from tests.support.web import TARGET, photo_at

IMAGE, FACE = with_person(size=(320, 240), side_px=130)
STATION = {"lat": TARGET[0], "lon": TARGET[1], "heading_deg": 180}
CLOSE = "(dialog) => new Promise((resolve) => { dialog.onclose = () => resolve(); dialog.close() })"


def drag(page, left, top, right, bottom):
    box = page.locator("#blur-regions").bounding_box()
    page.mouse.move(box["x"] + left * box["width"], box["y"] + top * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + right * box["width"], box["y"] + bottom * box["height"])
    page.mouse.up()


def test_a_requester_checks_the_blurring_and_publishes(server, new_page):
    api = server.new_user("publisher")
    task = api.post("/api/v1/tasks/", json={"title": "Dune", "station": STATION}).json()["id"]
    send(api, task, [("a.jpg", photo_at(0, 1, image=IMAGE))])
    page = new_page()
    sign_in(page, server, "publisher")
    page.goto(f"{server.url}/tasks/{task}/")
    page.get_by_role("button", name="Share").click()
    page.click("#approve-picks")
    regions = page.locator("#blur-regions polygon")
    expect(regions).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.locator("#approved-count")).to_have_text("The link shows 0 photos")

    page.click("#approve-picks")
    # The closed dialog still holds its old regions, so wait for the one that has opened.
    expect(regions.first).to_be_visible()
    regions.first.press("Enter")
    page.click("#blur-lift")
    expect(page.locator("#blur .lifted")).to_have_count(1)
    drag(page, 0.2, 0.7, 0.2, 0.7)
    page.get_by_role("button", name="Blur this region again").click()
    expect(page.locator("#blur .lifted")).to_have_count(0)
    assert serious_faults(page) == []
    # A region drawn with no signal holds the photo back, and is saved before it is shared.
    page.context.set_offline(True)
    drag(page, 0.6, 0.1, 0.9, 0.5)
    expect(page.locator("#blur-failure")).to_contain_text("not saved")
    for _ in range(2):
        with page.expect_event("requestfailed", lambda request: request.method == "PATCH"):
            page.click("#blur-confirm")
    page.context.set_offline(False)
    page.click("#blur-confirm")
    expect(page.locator("#approved-count")).to_have_text("The link shows 1 photo")
    page.click("#share-create")
    expect(page.locator("#share-url")).to_be_visible()

    visitor = new_page(PHONE)
    visitor.route("**/large/", lambda route: route.fulfill(status=503), times=1)
    visitor.goto(page.locator("#share-url").input_value())
    expect(visitor.locator("#gallery img")).to_have_js_property("naturalWidth", 320)
    assert serious_faults(visitor) == []
    visitor.click("#gallery a")
    shown = visitor.request.get(visitor.locator("#lightbox img").get_attribute("src"))
    for box in (FACE, (0.65, 0.2, 0.85, 0.4)):
        assert detail_left(Image.open(io.BytesIO(shown.body())), IMAGE, box) < 0.3

    other_site = new_page()
    other_site.goto(server.env["TILE_URL"].partition("{")[0] + "0/0/0.png")
    other_site.evaluate(
        "code => document.body.innerHTML = code", page.locator("#share-embed").input_value()
    )
    expect(other_site.frame_locator("iframe").locator("#gallery img")).to_be_visible()

    api.patch(f"/api/v1/tasks/{task}/", json={"title": "The dune by the surf club, " * 4})
    page.goto(f"{server.url}/tasks/{task}/sign/")
    assert page.locator(".sign").evaluate("(sign) => sign.scrollHeight <= sign.clientHeight")
    picture = {"name": "view.jpg", "mimeType": "image/jpeg", "buffer": photo_at(0, size=(160, 120))}
    page.set_input_files("#file", picture)
    page.get_by_role("button", name="Use as the reference").click()
    page.wait_for_function("() => document.querySelector('.sign img')?.naturalWidth === 160")
    assert serious_faults(page) == []

    printed = page.locator(".sign img").get_attribute("src")
    page.click("#choices [aria-pressed=true]")
    expect(page.locator("#blur-frame")).to_be_visible()
    # A region that is lost after the dialog has closed opens it again, and is then sent again.
    held = []
    page.route("**/blur/", lambda route: held.append(route), times=1)
    drag(page, 0.6, 0.1, 0.9, 0.5)
    page.locator("#blur").evaluate(CLOSE)
    wait_for(lambda: page.title() and held)  # Playwright calls the handler only while it is asked.
    page.context.set_offline(True)
    held[0].abort()
    expect(page.locator("#blur-failure")).to_be_visible()
    page.context.set_offline(False)
    page.keyboard.press("Escape")
    expect(page.locator(".sign img")).not_to_have_attribute("src", printed)
