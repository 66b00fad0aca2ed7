"""How fast the next task to assess appears, with many findings.

    python -m benchmarks.findings FOLDER [--tasks 5000] [--findings 50000]

A real server runs in a scratch folder in FOLDER. The simulated town is that of `benchmarks.board`.
Only the tasks that are graded here have pictures.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from benchmarks.board import SEED, USER, town
from benchmarks.export_stream import web_process
from harness.chromium import DESKTOP, chromium
from harness.live import Server, serving, settled, sign_in
from harness.photo_files import photo_bytes
from selection.geo import destination

GRADED = 10
# Milliseconds from the key to the frame after the next task's picture has loaded.
NEXT_TASK = """(key) => new Promise((resolve) => {
    const started = performance.now();
    const painted = () => requestAnimationFrame(() => resolve(performance.now() - started));
    document.getElementById("picture").addEventListener("load", painted, { once: true });
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
})"""


def set_up(server: Server, api: httpx.Client, count: int, findings: int) -> tuple[str, list[str]]:
    """The campaign's id, and those of the tasks that lead its queue."""
    campaign_id = server.shell(SEED.format(tasks=count, findings=findings, photos_per_task=0))
    url, places = f"/api/v1/campaigns/{campaign_id}/", town(count)
    first = [pk for pk, _, _ in api.get(f"{url}assessing/").json()["tasks"][: 2 * GRADED + 1]]
    for number, (task_id, place) in enumerate(zip(first, places, strict=False)):
        lat, lon = destination(place, 180, 40)
        photo = photo_bytes(number, lat=lat, lon=lon, heading_deg=0)
        api.post(f"/api/v1/tasks/{task_id}/photos/", files={"file": photo}).raise_for_status()
    for task_id in first:
        settled(api, task_id)
    return campaign_id, first


def measure(server: Server, count: int, findings: int) -> None:
    api, web = server.new_user(USER), web_process(server)
    api.timeout = httpx.Timeout(600)
    campaign_id, first = set_up(server, api, count, findings)
    url, task = f"/api/v1/campaigns/{campaign_id}/", f"/api/v1/tasks/{first[-1]}/"

    def timed(name: str, call: Callable[[], object]) -> None:
        walls, before = [], sum(web.cpu_times()[:2])
        for _ in range(GRADED):
            started = time.perf_counter()
            own_time = call()
            elapsed = 1000 * (time.perf_counter() - started)
            walls.append(own_time if isinstance(own_time, int | float) else elapsed)
            time.sleep(0.5)  # An editor looks before moving on.
        cpu = 1000 * (sum(web.cpu_times()[:2]) - before) / GRADED
        print(f"{name:32}{statistics.median(walls):8.0f}{max(walls):8.0f}{cpu:12.0f}")

    print(f"{count:,} tasks, {findings:,} findings")
    print(f"{'ms':32}{'median':>8}{'worst':>8}{'server CPU':>12}")
    timed("The queue to assess", lambda: api.get(f"{url}assessing/").raise_for_status())
    timed("One task's data", lambda: api.get(f"{task}assessment/").raise_for_status())
    with chromium() as browser:
        page = browser.new_context(**DESKTOP).new_page()
        sign_in(page, server, USER)
        page.goto(f"{server.url}/campaigns/{campaign_id}/assess/")
        page.wait_for_selector("#picture[src]")

        def grade() -> float:
            page.keyboard.press("3")
            return page.evaluate(NEXT_TASK, "Enter")

        timed("Next task on screen", lambda: page.evaluate(NEXT_TASK, "j"))
        timed("Save, and next task on screen", grade)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tasks", type=int, default=5000)
    parser.add_argument("--findings", type=int, default=50_000)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=options.folder) as scratch,
        serving(scratch, PYTHONPATH=str(Path(__file__).parents[1])) as server,
    ):
        measure(server, options.tasks, options.findings)


if __name__ == "__main__":
    main()
