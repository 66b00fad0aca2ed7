"""A monument for a 3D model, and a fixed site week after week, each from start to finish."""

import csv
import io
import zipfile
from datetime import timedelta
from pathlib import Path

from playwright.sync_api import expect

from harness.chromium import PHONE, serious_faults
from harness.live import settled, sign_in
from selection.simulation import Flaw, simulate_crowd
from selection.simulation.crowd import DEFAULT_START, DEFAULT_TARGET
from tests.browser.results import expect_picks, publish_by_form, send


def download(page, path):
    if not page.locator(".export-menu[open]").count():
        page.click(".export-menu summary")
    with page.expect_download() as started:
        page.click(f".export-menu a[href*='{path}']")
    return Path(started.value.path()).read_bytes()


def test_a_monument_over_months_for_a_3d_model(server, new_page):
    api, page = server.new_user("modeller"), new_page()
    sign_in(page, server, "modeller")
    task_id, _ = publish_by_form(
        page, server, "Monument", DEFAULT_TARGET, purpose="3d-model", budget=""
    )
    shots = {}
    for month, missing in enumerate([(4, 5, 6, 7), ()]):
        start = DEFAULT_START + timedelta(days=45 * month)
        crowd = simulate_crowd(
            24, month, missing_sectors=missing, flaws={Flaw.OFF_TOPIC: 0.05}, starts_at=start
        )
        visit = {f"visit{month}-{shot.name}": shot for shot in crowd.shots}
        selection = send(api, task_id, [(name, shot.jpeg) for name, shot in visit.items()])
        shots |= visit
        summary = "4 sides still missing" if missing else "Every side is covered"
        expect(page.locator("#summary")).to_have_text(summary)
    expect_picks(page, selection["selected_ids"])
    assert {shots[name].sector for name in selection["selected"]} == set(range(8))
    assert not any(shots[name].flaw for name in selection["selected"])

    page.click("[data-tab=charts]")
    expect(page.locator("#graph-chart")).to_contain_text("matching pairs")
    expect(page.locator("#history-chart")).to_contain_text("Apr 2026")

    page.click("#strip .tile >> nth=0")
    page.keyboard.press("x")
    expect(page.locator("#viewer-reason")).to_have_text("Excluded by the requester")
    page.keyboard.press("Escape")
    final = settled(api, task_id)["selected"]
    assert selection["selected"][0] not in final

    archive = zipfile.ZipFile(io.BytesIO(download(page, "zip/?photos=selected")))
    originals = [archive.read(name) for name in archive.namelist() if name.endswith(".jpg")]
    assert sorted(originals) == sorted(shots[name].jpeg for name in final)
    positions = download(page, "odm/?photos=selected").decode().splitlines()[1:]
    assert sorted(line.rpartition(": ")[2].split()[0] for line in positions) == sorted(final)


def test_a_fixed_site_week_after_week(server, new_page):
    api, page = server.new_user("watcher"), new_page()
    sign_in(page, server, "watcher")
    task_id, _ = publish_by_form(
        page, server, "Site", DEFAULT_TARGET, purpose="time-series", budget=""
    )
    for week, missing in enumerate([range(3, 8), range(3, 8), range(2, 8)]):
        start = DEFAULT_START + timedelta(weeks=week)
        crowd = simulate_crowd(8, week, missing_sectors=missing, flaws={}, starts_at=start)
        send(api, task_id, [(f"week{week}-{shot.name}", shot.jpeg) for shot in crowd.shots])
    expect(page.locator("#strip .tile")).to_have_count(3 + 3 + 2)

    expect(page.locator("#summary")).to_contain_text("All weeks: 5 sides still missing")
    expect(page.locator("#gaps")).to_have_text("This week: 8 sides still missing")

    slider = page.locator("#period")
    expect(slider).to_have_attribute("max", "3")
    slider.press("ArrowLeft")
    expect(page.locator("#period-name")).to_have_text("Week of 23 Mar 2026")
    expect(page.locator("#summary")).to_contain_text("6 sides still missing")
    expect(page.locator("#strip .tile")).to_have_count(2)
    slider.press("Home")
    page.reload()
    expect(page.locator("#period-name")).to_have_text("Week of 9 Mar 2026")
    expect(page.locator("#map .sector.covered")).to_have_count(3)
    expect(page.locator("#filter-count")).to_have_text("8 of 24 photos")

    page.click("#open-compare")
    page.select_option("#compare [name=side]", label="East")
    captions = page.locator("#compare .layer-tag")
    expect(captions).to_have_text(["Week of 9 Mar 2026", "Week of 16 Mar 2026"])
    assert serious_faults(page) == []
    page.keyboard.press("Escape")

    table = download(page, "csv/?photos=selected").decode("utf-8-sig")
    assert len({row["period"] for row in csv.DictReader(io.StringIO(table))}) == 3

    page.get_by_role("button", name="Share").click()
    page.get_by_role("button", name="Add 8 selected photos").click()
    page.get_by_role("button", name="Share all 8").click()
    expect(page.locator("#approved-count")).to_have_text("The link shows 8 photos")
    page.click("#share-create")
    expect(page.locator("#share-url")).to_be_visible()
    visitor = new_page(PHONE)
    visitor.goto(page.locator("#share-url").input_value())
    expect(visitor.locator("#gallery li")).to_have_count(8)
    visitor.get_by_role("link", name="See the map").click()
    expect(visitor.locator("#photo-count")).to_have_text("8")
    visitor.click("#open-compare")
    expect(visitor.locator("#compare .layer-tag").last).to_have_text("Week of 23 Mar 2026")
    visitor.wait_for_function("() => document.querySelector('#compare img')?.naturalWidth > 0")

    page.click("#share-revoke")
    expect(visitor.locator("#results")).to_have_count(0)
