"""Every side of 40 damaged buildings today, from the list to the export."""

import csv
import hashlib
import io
import json
import re
import zipfile
from contextlib import contextmanager

import httpx
from playwright.sync_api import expect

from harness.chromium import PHONE, serious_faults
from harness.live import sign_in, wait_for
from harness.photo_files import photo_bytes
from selection.geo import destination
from selection.simulation import simulate_crowd
from tests.support.web import photo_at

BUILDINGS = {
    f"{number + 1:03}": destination(
        destination((48.2, 16.37), 90, 200 * (number % 8)), 0, 200 * (number // 8)
    )
    for number in range(40)
}
MARKUP = "<img src=x> Town hall"


def list_file(swapped=()):
    """As a German Excel saves it."""
    lines = ["ID;Name;Latitude;Longitude"]
    for key, (lat, lon) in BUILDINGS.items():
        place = f"{lon + 100:.6f};{lat:.6f}" if key in swapped else f"{lat:.6f};{lon:.6f}"
        lines.append(f"{key};{MARKUP if key == '001' else 'Gebäude'};{place.replace('.', ',')}")
    content = "\r\n".join(lines).encode("cp1252")
    return {"name": "buildings.csv", "mimeType": "text/csv", "buffer": content}


def send_as_volunteer(server, join_url, nickname, photos):
    with httpx.Client(base_url=server.url, timeout=60) as phone:
        body = {"token": join_url.split("/")[-2], "nickname": nickname, "agrees": True}
        joined = phone.post("/api/v1/join/", json=body).json()
        phone.headers["Authorization"] = f"Volunteer {joined['key']}"
        for name, content in photos.items():
            sent = phone.post(f"{joined['api_url']}photos/", files={"file": (name, content)})
            assert sent.status_code == 201


def tab(page, name):
    tabs = page.get_by_role("navigation", name="Campaign")
    if name in ("Settings", "Team"):
        tabs.get_by_text("More").click()
    tabs.get_by_role("link", name=name).click()


def download(page, name):
    if not page.get_by_role("link", name=name).is_visible():
        page.locator(".export-menu summary").click()
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.path().read_bytes()


def import_buildings(page):
    page.set_input_files("#file", list_file(swapped=["005"]))
    expect(page.locator("#rows tbody tr").first).to_contain_text("look swapped")
    expect(page.locator("#rows tbody td").first).to_have_text("6")
    expect(page.locator("#import")).to_be_hidden()
    assert serious_faults(page) == []
    page.set_input_files("#file", list_file())
    page.get_by_role("button", name="Import 40 tasks").click()
    expect(page.locator("#headline")).to_have_text("0 of 40 tasks covered")

    tab(page, "Import")
    page.set_input_files("#file", list_file())
    expect(page.locator("#verdict")).to_have_text("buildings.csv: 40 unchanged")


def test_forty_buildings(server, new_page):
    api = server.new_user("coordinator")
    page = new_page()
    sign_in(page, server, "coordinator")
    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Title").fill("Storm damage")
    page.get_by_text("Radius, sides and height").click()
    page.get_by_label("Width of a side").fill("90")
    page.get_by_label("Photos to select").fill("4")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Create campaign").click()
    import_buildings(page)

    page.get_by_role("link", name="Invite volunteers").click()
    expect(page.locator(".qr svg")).to_be_visible()
    join_url = page.get_by_label("Join link").input_value()
    page.get_by_role("link", name="Open the map").click()
    rows = page.locator("#tasks li")
    page.get_by_label("Priority of 040").select_option("Urgent")
    expect(rows.first).to_contain_text("040")

    # The board stays open while the photos come in.
    crowd = simulate_crowd(24, target=BUILDINGS["001"], size=(640, 480), flaws={})
    originals = {shot.name: shot.jpeg for shot in crowd.shots}
    send_as_volunteer(server, join_url, "First team", originals)
    later = {"gallery.jpg": photo_bytes(1), "IMG_0001.jpg": photo_at(0, target=BUILDINGS["002"])}
    send_as_volunteer(server, join_url, "Second team", later)
    phone = new_page(PHONE)
    phone.goto(join_url)
    from_phone = photo_at(90, target=BUILDINGS["007"])
    with phone.expect_file_chooser() as chooser:
        phone.get_by_role("button", name="Choose photos").first.click()
    chooser.value.set_files({"name": "east.jpg", "mimeType": "image/jpeg", "buffer": from_phone})

    expect(page.locator("#headline")).to_have_text("1 of 40 tasks covered")
    expect(rows.filter(has_text=MARKUP)).to_contain_text("4 of 24 selected")
    for key in ("002", "007"):
        expect(rows.filter(has_text=key)).to_contain_text("1 of 1 selected")
    expect(page.locator(".task-pin")).to_have_count(40)
    expect(rows.filter(has_text="002").get_by_role("link", name="1 to review")).to_be_visible()
    assert serious_faults(page) == []
    page.get_by_label("Show", exact=True).select_option("No photos yet")
    page.reload()
    expect(rows).to_have_count(37)

    page.get_by_role("link", name="1 photo waiting for a task").click()
    expect(page.locator("#photos li")).to_contain_text("No position")
    page.get_by_role("checkbox", name="gallery.jpg").check()
    page.get_by_label("Move to").select_option(label="003 Gebäude")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Move 1 photo").click()
    expect(page.locator("#nothing")).to_contain_text("No photo is waiting")
    tab(page, "Board")
    expect(rows.filter(has_text="003")).to_contain_text("1 of 1 selected")
    # The phone's original follows its preview, and starts one more run.
    campaign = f"/api/v1{httpx.URL(page.url).path}"
    wait_for(lambda: "not arrived" not in api.get(f"{campaign}export/csv/?photos=all").text)
    wait_for(
        lambda: (
            not any(each["updating"] for each in api.get(f"{campaign}progress/").json()["tasks"])
        )
    )

    archive = zipfile.ZipFile(io.BytesIO(download(page, "ZIP of selected photos")))
    listed = json.loads(archive.read("manifest.json"))["photos"]
    assert [each["task_reference"] for each in listed] == ["001"] * 4 + ["002", "003", "007"]
    for each in listed:
        content = archive.read(each["path"])
        assert hashlib.sha256(content).hexdigest() == each["sha256"]
        assert content in [*originals.values(), *later.values(), from_phone]
    text = download(page, "CSV of all photos").decode("utf-8-sig")
    assert len(list(csv.DictReader(io.StringIO(text)))) == 27

    page.get_by_role("link", name="Printable report").click()
    expect(page.locator(".tasks tbody tr")).to_have_count(40)
    expect(page.locator(".picks img")).to_have_count(7)
    page.wait_for_function("() => [...document.images].every((each) => each.naturalWidth > 0)")
    assert serious_faults(page) == []
    assert page.pdf().startswith(b"%PDF")


def test_team_settings_and_tray_on_a_phone_in_the_dark(server, new_page):
    api, viewer = server.new_user("chief"), server.new_user("observer")
    campaign = api.post("/api/v1/campaigns/", json={"title": "Flood"}).json()["id"]
    body = {"title": "Bridge", "lat": 48.2, "lon": 16.37, "campaign": campaign}
    task = api.post("/api/v1/tasks/", json=body).json()["id"]
    page = new_page(PHONE, color_scheme="dark")
    sign_in(page, server, "chief")
    page.goto(f"{server.url}/campaigns/{campaign}/team/")
    page.get_by_label("User name").fill("observer")
    page.get_by_label("Role of the new teammate").select_option("Viewer")
    page.get_by_role("button", name="Add").click()
    expect(page.get_by_label("Role of observer")).to_have_value("viewer")
    assert viewer.get(f"/api/v1/tasks/{task}/").status_code == 200
    page.get_by_role("button", name="Make link").click()
    expect(page.get_by_label("Invitation link")).to_be_visible()
    assert serious_faults(page) == []

    tab(page, "Settings")
    page.get_by_label("Photos to select").fill("12")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("1 task changed too")).to_be_attached()  # It fades by the clock.
    assert api.get(f"/api/v1/tasks/{task}/").json()["budget"] == 12
    expect(page.locator("#tasks li")).to_have_count(1)
    assert serious_faults(page) == []

    for seed in (1, 2):
        files = {"file": (f"scan{seed}.jpg", photo_bytes(seed))}
        api.post(f"/api/v1/campaigns/{campaign}/photos/", files=files)
    tab(page, "Tray")
    page.get_by_role("checkbox", name="scan1.jpg").check()
    page.get_by_role("button", name="Set position on the map").click()
    page.locator("#map").click(position={"x": 240, "y": 150})
    expect(page.locator("#photos li")).to_have_count(1)
    page.get_by_role("checkbox", name="scan2.jpg").check()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#photos li")).to_have_count(0)
    page.get_by_label("Show the photos in").select_option(label="Bridge")
    expect(page.locator("#photos li")).to_contain_text(["scan1.jpg"])

    tab(page, "Settings")
    page.get_by_role("button", name="Close campaign").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Closed")
    tab(page, "Settings")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    page.wait_for_url(f"{server.url}/")
    assert api.get(f"/api/v1/tasks/{task}/").status_code == 404


def test_nothing_is_lost_before_the_scripts_arrive(server, new_page):
    api = server.new_user("latecomer")
    campaign = api.post("/api/v1/campaigns/", json={"title": "Weak signal"}).json()["id"]
    page, held = new_page(), []
    sign_in(page, server, "latecomer")
    page.route("**/js/campaigns/campaign.js", lambda route: held.append(route))

    @contextmanager
    def without_script(path):
        page.goto(f"{server.url}/campaigns/{campaign}/{path}", wait_until="commit")
        wait_for(lambda: page.title() and held)  # The route is served only during a call.
        page.wait_for_function("() => document.readyState === 'interactive'")
        expect(
            page.locator("main :is(button, #source, #filters):visible:not(:disabled)")
        ).to_have_count(0)
        yield
        held.pop().continue_()
        page.wait_for_load_state()

    for path in ("", "tray/"):
        with without_script(path):
            pass
    with without_script("team/"):
        page.get_by_label("Whom the link is for").fill("Surveyor")
        page.get_by_label("Role that the link gives").select_option("Viewer")
        page.get_by_label("Whom the link is for").press("Enter")
    page.get_by_role("button", name="Make link").click()
    expect(page.locator("#invitations li")).to_contain_text(re.compile("Surveyor.*Viewer"))
    with without_script("import/"):
        page.set_input_files("#file", list_file())
    expect(page.locator("#verdict")).to_have_text("buildings.csv: 40 new")
