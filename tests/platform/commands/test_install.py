"""The product as a newcomer meets it: from a wheel, outside the checkout, with the demo."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest

from harness.live import PASSWORD, serving, wait_for

CHECKOUT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    site = folder / "site"
    for command in (
        ["hatchling", "build", "--target", "wheel", "--directory", folder],
        ["pip", "install", "--no-deps", "--no-index", "-f", folder, "--target", site, "triselect"],
    ):
        subprocess.run([sys.executable, "-m", *command], cwd=CHECKOUT, check=True)
    with serving(folder, "--demo", program=site / "bin" / "triselect", PYTHONPATH=str(site)) as up:
        wait_for(lambda: "/invite/" in up.log.read_text())
        assert up.shell("import selection; print(selection.__file__)").startswith(str(site))
        yield up


def test_it_opens_on_the_simulated_demo_with_its_styles(installed):
    with httpx.Client(base_url=installed.url, follow_redirects=True) as browser:
        page = browser.get("/")
        assert "simulated" in page.text
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page.text)
        assert any(each.endswith(".css") for each in assets)
        assert {browser.get(each).status_code for each in assets} == {200}
        coverage = f"/api/v1{page.url.path}coverage/"
        wait_for(lambda: browser.get(coverage).json()["summary"] == "1 side still missing")


def test_the_printed_link_makes_the_first_admin(installed):
    link = re.search(r"http\S+/invite/\S+", installed.log.read_text())[0]
    with httpx.Client(base_url=installed.url, follow_redirects=True) as browser:
        form_url = browser.get(link).url
        form = {"username": "first", "password1": PASSWORD}
        browser.post(form_url, data=form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        assert browser.get("/admin/").url.path == "/admin/"
    assert httpx.get(link).status_code == 404


def test_ctrl_c_stops_everything(tmp_path):
    with serving(tmp_path) as server:
        children = psutil.Process(server.process.pid).children(recursive=True)
        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.wait(30) == 0
        assert len(children) >= 2
        assert psutil.wait_procs(children, timeout=10)[1] == []
        assert "Traceback" not in server.log.read_text()
