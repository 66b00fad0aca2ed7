import pytest
from playwright.sync_api import expect, sync_playwright

from harness.chromium import DESKTOP, launch, watch_errors

WAIT_MS = 45_000
expect.set_options(timeout=WAIT_MS)


# By module: Playwright's event loop, while it runs, makes Django refuse database calls.
@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def browser(playwright):
    return launch(playwright)


@pytest.fixture
def new_page(browser):
    """Opens a page with its own cookies. A script error in any of them fails the test."""
    opened = []

    def open_page(device=DESKTOP, **options):
        context = browser.new_context(**device, **options)
        context.set_default_timeout(WAIT_MS)
        page = context.new_page()
        opened.append((context, watch_errors(page)))
        return page

    yield open_page
    for context, _ in opened:
        context.close()
    assert [error for _, errors in opened for error in errors] == []
