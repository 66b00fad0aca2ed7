"""Changing target on the demo's street, and half-filled forms, with signal and without."""

from playwright.sync_api import expect

from harness.emulation import link_through, rows_of
from harness.live import wait_for
from harness.photo_files import textured_image
from selection.simulation.street import CORDON, HOUSES, PLANE, polygon_of
from tests.tasks_app.volunteer.fixtures import *  # noqa: F403

QUESTIONS = [
    {"key": "open", "label": "Can it be reached?", "kind": "yes_no"},
    {"key": "storeys", "label": "Storeys", "kind": "number"},
]
FAR_OFF = {"Far barn": (-300, 0, -280, 12)}


def test_a_volunteer_changes_target_and_loses_no_half_filled_form(phone, requester, wire):
    values = {"title": "Market Street", "defaults": {"questions": QUESTIONS}}
    campaign, page = requester.post("/api/v1/campaigns/", json=values).json(), phone.page
    tasks = {}
    for title, box in (HOUSES | FAR_OFF).items():
        task = {"campaign": campaign["id"], "title": title, "shape": polygon_of(box)}
        tasks[title] = requester.post("/api/v1/tasks/", json=task).raise_for_status().json()
    cordon = {"label": "Fallen power line", "shape": polygon_of(CORDON)}
    requester.post(f"/api/v1/campaigns/{campaign['id']}/keep-out/", json=cordon)
    named, offered = page.locator("#target-title"), page.locator("#target-list button")
    phone.stand_at(PLANE.point(-12.5, -3))
    phone.start(link_through(wire.url, campaign))
    expect(named).to_have_text("3 Market Street")
    expect(page.locator("#app")).to_have_attribute("data-offline-ready", "yes")

    shapes = page.locator("#map .neighbour")
    expect(shapes).to_have_count(len(tasks))
    house = shapes.evaluate_all(
        """(paths) => paths.map((each) => each.getBoundingClientRect().toJSON())
            .filter((box) => box.width && box.x > innerWidth / 2 - 20)
            .sort((a, b) => a.y - b.y || a.x - b.x)[0]"""
    )
    page.touchscreen.tap(house["x"] + 25, house["y"] + house["height"] / 2)
    offered.filter(has_text="5 Market Street").click()
    expect(phone.instruction).to_contain_text("5 Market Street")

    phone.open_camera(textured_image())
    page.click("#camera-target")
    offered.filter(has_text="Corner shop").click()
    expect(page.locator("#camera .say")).to_contain_text("wall of Corner shop")
    phone.shoot()
    phone.close_camera()
    wait_for(lambda: page.evaluate("true") and rows_of(requester, tasks["Corner shop"]))

    wire.cut_at = 0
    page.click("#choose-target")
    offered.filter(has_text="Far barn").click()
    expect(phone.instruction).to_have_text("Photograph Far barn from where it is safe")
    phone.stand_at(PLANE.point(-270, 5))
    phone.photograph(textured_image(1))
    page.click("#answer")
    page.get_by_label("Yes").check()
    page.get_by_label("Storeys").fill("3")
    page.reload()
    expect(named).to_have_text("Far barn")
    page.click("#open-reports")
    page.click("#open-urgent")
    page.fill("#urgent textarea", "Smell of gas")
    page.reload()
    expect(page.locator("#urgent textarea")).to_have_value("Smell of gas")
    page.click("#answer")
    expect(page.get_by_label("Yes")).to_be_checked()
    expect(page.get_by_label("Storeys")).to_have_value("3")
    page.locator("#questions").get_by_role("button", name="Send").click()

    wire.cut_at = None
    page.evaluate("dispatchEvent(new Event('online'))")
    wait_for(lambda: page.evaluate("true") and rows_of(requester, tasks["Far barn"]))
    expect(phone.instruction).to_contain_text("wall of Far barn")
