"""What the volunteer's page costs, in Chromium against a real server and worker.

    python -m benchmarks.phone FOLDER

FOLDER holds full-size JPEGs with positions.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness.chromium import DESKTOP, PHONE, chromium
from harness.emulation import TARGET, link_through, publish, rows_of
from harness.live import Server, serving, settled, wait_for
from harness.wire import wire_to
from selection.geo import centre, destination
from selection.metadata import read_record

WEAK_LINKS = {"0.4 Mbit/s": 50_000, "2 Mbit/s": 250_000, "16 Mbit/s": 2_000_000}
REPEATS = 3
QUESTION = {"key": "standing", "label": "Is it standing?", "kind": "yes_no"}
# Playwright's own `expect` looks only once a second after the first.
QUEUE_SAYS = "(text) => document.getElementById('queue-text').textContent === text"
MANY_TASKS = """
import os, random
from tasks_app.models import Campaign, Task
campaign, spread = Campaign.objects.get(pk=os.environ["CAMPAIGN"]), random.Random(0).uniform
Task.objects.bulk_create(
    Task(title=f"Building {n}", campaign=campaign, is_public=True,
         lat=34.246 + spread(-0.1, 0.1), lon=108.904 + spread(-0.1, 0.1))
    for n in range(int(os.environ["COUNT"]))
)
"""


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


class Trial:
    def __init__(self, server: Server, browser: Any, files: list[Path]) -> None:
        self.server, self.browser, self.files = server, browser, files
        self.api = server.new_user("requester")
        self.total_bytes = sum(each.stat().st_size for each in files)
        records = []
        for path in files:
            with path.open("rb") as file:
                records.append(read_record(file, path.name))
        self.place = centre([each.position for each in records if each.position])

    def new_task(self) -> Any:
        return publish(self.api, lat=self.place[0], lon=self.place[1], radius_m=None)

    def first_load(self) -> None:
        kilobytes = self._loaded(self.new_task(), "[data-offline-ready]") / 1000
        print(f"First load, with headers and the offline copy: {kilobytes:.0f} kB")
        values = {"title": "Street", "defaults": {"questions": [QUESTION]}}
        campaign = self.api.post("/api/v1/campaigns/", json=values).json()
        publish(self.api, campaign=campaign["id"])
        kilobytes = self._loaded(campaign, "[data-offline-ready] #question-menu button") / 1000
        print(f"The same for a campaign with a question: {kilobytes:.0f} kB")

    def _loaded(self, scope: Any, ready: str) -> int:
        with wire_to(self.server.url) as wire, self.browser.new_context(**PHONE) as context:
            page = context.new_page()
            page.goto(link_through(wire.url, scope))
            page.wait_for_selector(ready, state="attached")
            return wire.received

    def weak_link(self, name: str, bytes_per_second: int) -> None:
        task = self.new_task()

        def is_judged() -> bool:
            outcomes = [row["outcome"] for row in rows_of(self.api, task)]
            return len(outcomes) == len(self.files) and "pending" not in outcomes

        with wire_to(self.server.url) as wire, self.browser.new_context(**PHONE) as context:
            page = context.new_page()
            page.goto(link_through(wire.url, task))
            wire.bytes_per_second, wire.sent = bytes_per_second, 0
            page.set_input_files("#pick-photos", self.files)
            taken = seconds(lambda: wait_for(is_judged, 3600, pause=0.2))
            print(
                f"{name}: selection ready after {wire.sent / self.total_bytes:.1%} of the bytes, "
                f"in {taken:.0f} s; the originals need {self.total_bytes / bytes_per_second:.0f} s"
            )

    def fast_link(self) -> None:
        ratios, previews = [], 0
        for _ in range(REPEATS):
            plain_seconds = self._posted_plainly()
            task = self.new_task()
            with self.browser.new_context(**DESKTOP) as context:
                page = context.new_page()
                page.goto(task["join_url"])
                page.wait_for_selector("[data-offline-ready]")
                started = time.perf_counter()
                page.set_input_files("#pick-photos", self.files)
                done = f"{len(self.files):,} photos sent"
                page.wait_for_function(QUEUE_SAYS, arg=done, polling=50, timeout=3_600_000)
                settled(self.api, task["id"], 3600)
                ratios.append((time.perf_counter() - started) / plain_seconds)
            previews += sum(row["has_preview"] for row in rows_of(self.api, task))
        print(
            f"Loopback: the page takes {statistics.median(ratios):.2f} times as long to select "
            f"as plain POSTs, and made {previews} previews for {REPEATS * len(self.files)} photos"
        )

    def _posted_plainly(self) -> float:
        task, started = self.new_task(), time.perf_counter()
        for path in self.files:
            self.api.post(f"/api/v1/tasks/{task['id']}/photos/", files={"file": path.read_bytes()})
        settled(self.api, task["id"], 3600)
        return time.perf_counter() - started

    def many_tasks(self, count: int) -> None:
        campaign = self.api.post("/api/v1/campaigns/", json={"title": "Town"}).json()["id"]
        self.server.shell(MANY_TASKS, CAMPAIGN=campaign, COUNT=str(count))
        here = dict(zip(("lat", "lon"), destination(TARGET, 0, 100), strict=True))
        calls = {
            "explore page": lambda: self.api.get("/explore/"),
            "explore API": lambda: self.api.get("/api/v1/explore/", params=here),
            "guidance": lambda: self.api.post(f"/api/v1/campaigns/{campaign}/guidance/", json=here),
        }
        for name, call in calls.items():
            call().raise_for_status()
            typical = statistics.median(seconds(call) for _ in range(15))
            print(f"{count:,} tasks, {name}: {1000 * typical:.0f} ms")
        self.api.delete(f"/api/v1/campaigns/{campaign}/").raise_for_status()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    files = sorted(parser.parse_args().folder.rglob("*.[jJ][pP][gG]"))
    with tempfile.TemporaryDirectory() as folder, serving(folder) as server, chromium() as browser:
        trial = Trial(server, browser, files)
        print(f"{len(files)} photos, {trial.total_bytes / 1e6:.0f} MB")
        trial.first_load()
        for name, bytes_per_second in WEAK_LINKS.items():
            trial.weak_link(name, bytes_per_second)
        trial.fast_link()
        for count in (10, 1000):
            trial.many_tasks(count)


if __name__ == "__main__":
    main()
