"""How fast the board's data and the next task to assess are, with many findings.

    python -m benchmarks.findings FOLDER [--tasks 5000] [--findings-per-task 10]

A real server runs in a scratch folder in FOLDER. The town and its answers are simulated. Only the
tasks that are graded here have pictures.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from benchmarks.campaign import town
from benchmarks.export_stream import web_process
from harness.chromium import DESKTOP, chromium
from harness.live import Server, serving, settled, sign_in
from harness.photo_files import photo_bytes
from selection.geo import destination

GRADED = 10
VOLUNTEERS = 200
SEED = "from benchmarks.findings import seed; seed({campaign_id!r}, {per_task})"
# Milliseconds from the key to the frame after the next task's picture has loaded.
NEXT_TASK = """(key) => new Promise((resolve) => {
    const started = performance.now();
    const painted = () => requestAnimationFrame(() => resolve(performance.now() - started));
    document.getElementById("picture").addEventListener("load", painted, { once: true });
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
})"""


def seed(campaign_id: str, per_task: int) -> None:
    """Runs inside the server's Django."""
    from django.db import transaction

    from tasks_app.models import Assessment, Campaign, Finding, Volunteer
    from tasks_app.services.findings import assessments, forms

    noise, campaign = random.Random(0), Campaign.objects.get(pk=campaign_id)
    grade = forms.questions_of(campaign)[0]

    def finding(task_id: object) -> Finding:
        given = {grade.key: noise.choice(grade.choices), "depth_cm": noise.randrange(200)}
        said = vars(forms.check(campaign, given))
        return Finding(task_id=task_id, volunteer=noise.choice(people), **said)

    with transaction.atomic():
        people = Volunteer.objects.bulk_create(Volunteer() for _ in range(VOLUNTEERS))
        task_ids = campaign.tasks.values_list("pk", flat=True)
        by_task = [[finding(pk) for _ in range(per_task)] for pk in task_ids]
        Finding.objects.bulk_create(each for findings in by_task for each in findings)
        Assessment.objects.bulk_create(assessments.summed(each, []) for each in by_task)


def set_up(server: Server, api: httpx.Client, count: int, per_task: int) -> tuple[str, list[str]]:
    """The campaign's id, and those of the tasks that lead its queue."""
    campaign_id = api.post("/api/v1/campaigns/", json={"title": "Town"}).json()["id"]
    url, places = f"/api/v1/campaigns/{campaign_id}/", town(count)
    grade = api.get(f"{url}questions/").json()["presets"][0]["question"]
    depth = {"key": "depth_cm", "label": "Water depth", "kind": "number"}
    api.put(f"{url}questions/", json={"questions": [grade, depth]}).raise_for_status()
    rows = (f"House {at},{lat:.7f},{lon:.7f}" for at, (lat, lon) in enumerate(places))
    api.post(f"{url}import/", files={"file": ("town.csv", "\n".join(["title,lat,lon", *rows]))})
    server.shell(SEED.format(campaign_id=campaign_id, per_task=per_task))
    first = [pk for pk, _, _ in api.get(f"{url}assessing/").json()["tasks"][: 2 * GRADED + 1]]
    for number, (task_id, place) in enumerate(zip(first, places, strict=False)):
        lat, lon = destination(place, 0, 20)
        photo = photo_bytes(number, lat=lat, lon=lon, heading_deg=180)
        api.post(f"/api/v1/tasks/{task_id}/photos/", files={"file": photo}).raise_for_status()
    for task_id in first:
        settled(api, task_id)
    return campaign_id, first


def measure(server: Server, count: int, per_task: int) -> None:
    api, web = server.new_user("benchmark"), web_process(server)
    api.timeout = httpx.Timeout(600)
    campaign_id, first = set_up(server, api, count, per_task)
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

    print(f"{count:,} tasks, {count * per_task:,} findings")
    print(f"{'ms':32}{'median':>8}{'worst':>8}{'server CPU':>12}")
    timed("Board's data", lambda: api.get(f"{url}progress/").raise_for_status())
    timed("The queue to assess", lambda: api.get(f"{url}assessing/").raise_for_status())
    timed("One task's data", lambda: api.get(f"{task}assessment/").raise_for_status())
    with chromium() as browser:
        page = browser.new_context(**DESKTOP).new_page()
        sign_in(page, server, "benchmark")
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
    parser.add_argument("--findings-per-task", type=int, default=10)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=options.folder) as scratch,
        serving(scratch, PYTHONPATH=str(Path(__file__).parents[1])) as server,
    ):
        measure(server, options.tasks, options.findings_per_task)


if __name__ == "__main__":
    main()
