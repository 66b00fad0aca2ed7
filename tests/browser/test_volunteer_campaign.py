"""A volunteer among neighbouring targets."""

import re

import pytest
from playwright.sync_api import expect

from harness.chromium import serious_faults
from harness.emulation import TARGET, Phone, as_file, publish, rows_of
from harness.live import wait_for
from harness.photo_files import photo_bytes, textured_image
from selection.geo import destination, turn_deg
from tests.tasks_app.volunteer.fixtures import *  # noqa: F403

WARNING = "Roof loose, keep 20 m back"


@pytest.fixture
def campaign(requester):
    return requester.post("/api/v1/campaigns/", json={"title": "Mill Lane"}).json()


@pytest.fixture
def street(requester, campaign):
    """Three houses 35 m apart, from west to east."""
    places = [destination(TARGET, 90, 35 * at) for at in range(3)]
    notes = [WARNING, "", ""]
    return [
        publish(
            requester,
            campaign=campaign["id"],
            title=f"No. {at}",
            description=notes[at],
            lat=lat,
            lon=lon,
        )
        for at, (lat, lon) in enumerate(places)
    ]


def test_a_chosen_house_gets_the_photo_taken_beside_its_neighbour(
    phone, requester, campaign, street
):
    page = phone.page
    phone.stand_at(destination(TARGET, 90, 40))
    phone.start(campaign["join_url"])
    expect(phone.instruction).to_have_text("You are on the west side. Take a photo of No. 2")
    phone.photograph(textured_image(1))
    wait_for(lambda: rows_of(requester, street[2]))

    page.click("#choose-target")
    choices = page.locator("#target-list button")
    expect(choices.locator("strong")).to_have_text(["No. 1", "No. 2", "No. 0"])
    assert serious_faults(page) == []
    choices.last.click()
    expect(page.locator(".guide .target-description")).to_have_text(WARNING)
    phone.stand_at(destination(TARGET, 90, 30))
    expect(phone.instruction).to_have_text("You are on the east side. Take a photo of No. 0")
    phone.photograph(textured_image(2))
    expect(phone.queue).to_have_text("2 photos sent")
    assert [len(rows_of(requester, each)) for each in street] == [1, 0, 1]


def test_a_double_tap_skips_one_side_and_a_whole_place_can_be_skipped(phone, campaign, street):
    page, reported = phone.page, set()

    def note(request):
        if request.url.endswith("/guidance/"):
            reported.update(each["bearing_deg"] for each in request.post_data_json["unreachable"])

    page.on("request", note)
    phone.stand_at(destination(TARGET, 270, 80))
    phone.start(campaign["join_url"])
    expect(phone.instruction).to_contain_text("west side and face No. 0")
    page.dblclick("#unreachable")
    expect(page.locator("#skipped-text")).to_have_text("Skipped the west side")
    wait_for(lambda: page.evaluate("true") and reported)
    assert (reported, serious_faults(page)) == ({270}, [])
    page.click("#undo-skip")
    expect(phone.instruction).to_contain_text("the west side and face No. 0")

    page.click("#unreachable")
    page.context.set_offline(True)
    page.click("#skip-place")
    expect(page.locator("#target-title")).to_have_text("No. 1")
    expect(page.locator(".guide .target-description")).to_be_hidden()
    page.context.set_offline(False)
    wait_for(lambda: page.evaluate("true") and None in reported)
    page.click("#undo-skip")
    expect(page.locator("#target-title")).to_have_text("No. 0")


def test_facing_the_target_aims_at_the_one_nearest_to_the_pin(phone, campaign, street):
    page = phone.page
    phone.stand_at(destination(TARGET, 270, 80))
    phone.start(campaign["join_url"])
    expect(page.locator("#target-title")).to_have_text("No. 0")
    page.set_input_files("#pick-photos", as_file("a.jpg", photo_bytes(1)))
    phone.cards.get_by_role("button", name="Place on the map").click()
    lat, lon = destination((street[2]["lat"], street[2]["lon"]), 0, 20)
    page.fill("[name=lat]", f"{lat:.6f}")
    page.fill("[name=lon]", f"{lon:.6f}")
    page.click("#correction [data-part=face]")
    expect(page.locator("#correction .notice")).to_have_text("Facing No. 2")
    assert turn_deg(float(page.input_value("[name=heading_deg]")), 180) < 2


def test_a_long_title_leaves_room_for_the_map(new_page, requester, campaign):
    title = "The old grain store behind the mill, " * 4
    publish(requester, campaign=campaign["id"], title=title[:140])
    phone = Phone(new_page)
    phone.page.set_viewport_size({"width": 375, "height": 630})
    phone.stand_at(destination(TARGET, 45, 80))
    phone.start(campaign["join_url"])
    expect(phone.instruction).to_have_text(re.compile("north-east side and face The old grain.*…"))
    assert phone.page.locator("#map").bounding_box()["height"] > 220
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 375


@pytest.mark.parametrize("format", ["jpeg", "tiff"])
def test_a_photo_from_home_reaches_the_team_only_when_sent_anyway(
    phone, requester, campaign, street, format
):
    page, tray = phone.page, f"/api/v1/campaigns/{campaign['id']}/tray/"
    lat, lon = destination(TARGET, 0, 9000)
    home = photo_bytes(1, lat=lat, lon=lon, format=format)
    phone.start(campaign["join_url"])
    page.set_input_files("#pick-photos", as_file("home", home))
    wait_for(phone.stored_photos)
    for _ in range(2):
        expect(phone.cards).to_contain_text(re.compile("far from every task.*sees nothing of it"))
        assert requester.get(tray).json()["results"] == []
        page.reload()
    page.click("[data-show=photos]")
    phone.cards.get_by_role("button", name="Send anyway").click()
    expect(phone.queue).to_have_text("1 photo sent")
    assert len(requester.get(tray).json()["results"]) == 1
