"""Publish a task, upload from a phone, and see the clusters and the selection on the map."""

from playwright.sync_api import expect

from harness.chromium import PHONE, serious_faults
from harness.live import settled, sign_in, wait_for
from selection.simulation import Flaw, simulate_crowd
from tests.browser.results import expect_clusters_on_map, expect_picks, publish_by_form

PHOTOS, BUDGET = 28, 7


def test_from_the_form_through_a_phone_to_the_map(server, new_page, tmp_path):
    flaws = {Flaw.OFF_TOPIC: 0.07, Flaw.FAR: 0.04}
    crowd = simulate_crowd(PHOTOS, missing_sectors=[7], flaws=flaws)
    crowd.save(tmp_path)
    api, requester = server.new_user("main-job"), new_page()
    sign_in(requester, server, "main-job")
    task_id, join_url = publish_by_form(
        requester, server, "Town hall", crowd.task.target, radius_m=150, budget=BUDGET
    )
    expect(requester.locator("#summary")).to_have_text("8 sides still missing")
    expect(requester.locator("#strip")).to_contain_text("No photos yet")
    assert serious_faults(requester) == []

    phone = new_page(PHONE)
    phone.goto(join_url)
    phone.set_input_files("#pick-photos", sorted(tmp_path.glob("*.jpg")))
    expect(phone.locator(".verdict", has_text="the limit is 150 m")).to_have_count(1)
    phone.click("#send-held")  # Until then, the requester knows nothing of the far one.

    # Each original that follows its preview can start a run.
    def originals():
        rows = api.get(f"/api/v1/tasks/{task_id}/photos/").json()["results"]
        return sum(each["has_original"] for each in rows)

    wait_for(lambda: originals() == PHOTOS, seconds=240, pause=0.5)
    selection = settled(api, task_id)

    # The requester's page was never reloaded.
    expect(requester.locator("#stages li")).to_contain_text(
        [f"{PHOTOS} received", f"{PHOTOS - 1} meet the terms", "clusters", f"{BUDGET} selected"]
    )
    expect_picks(requester, selection["selected_ids"])
    expect(requester.locator("#map .pin img")).to_have_count(BUDGET)
    expect_clusters_on_map(requester)
    expect(requester.locator("#map .sector.covered")).to_have_count(7)
    expect(requester.locator("#summary")).to_have_text("1 side still missing")
    expect(requester.locator("#gaps")).to_have_text("North-west")
    assert not {shot.name for shot in crowd.shots if shot.flaw} & set(selection["selected"])

    requester.select_option("#filters [name=outcome]", "rejected")
    requester.click("#grid .tile")
    expect(requester.locator("#viewer-reason")).to_contain_text("the limit is 150 m")

    phone.goto(f"{server.url}/tasks/{task_id}/")
    expect(phone.locator("#summary")).to_have_text("1 side still missing")
    expect(phone.get_by_role("link", name="Add photos")).to_be_visible()
    expect(phone.locator(".tile, .pin")).to_have_count(0)
    assert serious_faults(phone) == []
