"""On weak signal a page shows long before its scripts come. Nothing done meanwhile is lost."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from harness.chromium import DESKTOP, PHONE
from harness.emulation import Phone, as_file, publish, rows_of
from harness.photo_files import photo_bytes
from tests.tasks_app.volunteer.fixtures import *  # noqa: F403

SCRIPTED_BUTTONS = "button[type=button]:visible"


@contextmanager
def scripts_held_back(page, url):
    held, is_holding = [], True
    page.route(
        "**/js/volunteer/**", lambda each: held.append(each) if is_holding else each.continue_()
    )
    page.goto(url, wait_until="commit")
    page.wait_for_function("() => document.readyState !== 'loading'")
    yield
    is_holding = False
    for route in held:
        route.continue_()


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_buttons_wait_for_the_script_and_a_name_typed_meanwhile_counts(new_page, requester, device):
    task, phone = publish(requester), Phone(new_page, device=device, service_workers="block")
    page = phone.page
    with scripts_held_back(page, task["join_url"]):
        assert page.locator(SCRIPTED_BUTTONS).all_inner_texts() == []
        expect(page.locator("#loading")).to_be_visible()
        page.fill(".welcome [name=nickname]", "River")
        page.locator(".welcome [name=nickname]").blur()
    page.click("#agree")
    expect(page.locator("#loading")).to_be_hidden()
    page.set_input_files("#pick-photos", as_file("a.jpg", photo_bytes(1)))
    expect(phone.queue).to_have_text("1 photo sent")
    assert [row["credit"] for row in rows_of(requester, task)] == ["River"]

    with scripts_held_back(page, task["join_url"]):
        expect(page.locator(".guide")).to_be_visible()
        assert page.locator(SCRIPTED_BUTTONS).all_inner_texts() == []


def test_a_search_typed_before_the_script_counts(new_page, server, requester):
    for title in ("the early lighthouse", "the late chapel"):
        publish(requester, title=title, is_public=True)
    page = new_page(PHONE)
    with scripts_held_back(page, f"{server.url}/explore/"):
        assert page.locator(SCRIPTED_BUTTONS).all_inner_texts() == []
        page.fill("#search", "early lighthouse")
    expect(page.locator(".task strong")).to_have_text(["the early lighthouse"])
    expect(page.locator("#near-me")).to_be_visible()
