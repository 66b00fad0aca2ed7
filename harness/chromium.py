"""Chromium through Playwright, at desktop and phone size."""

from collections.abc import Iterator
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Browser, Page, Playwright, sync_playwright

from harness.needs import program

DESKTOP = {"viewport": {"width": 1360, "height": 850}}
PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def launch(playwright: Playwright, *args: str) -> Browser:
    path = program("chromium", "chromium-browser", "google-chrome")
    return playwright.chromium.launch(executable_path=path, args=[*QUIET, *args])


@contextmanager
def chromium(*args: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield launch(playwright, *args)


def watch_errors(page: Page) -> list[str]:
    """A list that gathers the page's uncaught errors and breaches of its content policy."""
    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda line: "Content Security" in line.text and errors.append(line.text))
    return errors


def serious_faults(page: Page) -> list[tuple[str, list[str]]]:
    violations = Axe().run(page).response["violations"]
    return [
        (each["id"], [node["html"] for node in each["nodes"]])
        for each in violations
        if each["impact"] in ("serious", "critical")
    ]
