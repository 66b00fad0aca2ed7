"""How fast a large campaign's board answers, and how smoothly its map pans.

    python -m benchmarks.board FOLDER [--tasks 5000] [--findings 50000] [--photos-per-task 4]

A real server runs in a scratch folder in FOLDER. The town is a simulated grid of L-shaped
footprints, each with eight attributes, FEMA's grades, a finished run and photos with no pictures.
"""

import argparse
import itertools
import math
import random
import statistics
import tempfile
import time
from pathlib import Path

import httpx
from playwright.sync_api import Page

from benchmarks.export_stream import web_process
from harness.chromium import DESKTOP, chromium
from harness.live import Server, serving, sign_in
from selection.geo import Point, destination
from selection.plane import Plane

USER = "benchmark"
SEED = "from benchmarks.board import seed; print(seed({tasks}, {findings}, {photos_per_task}))"
SPACING_M = 60
CORNERS_M = ((-20, -15), (20, -15), (20, 0), (0, 0), (0, 15), (-20, 15), (-20, -15))
TIME_FRAMES = """() => {
    const times = (window.frameTimes = []);
    const note = (now) => {
        times.push(now);
        if (times === window.frameTimes) requestAnimationFrame(note);
    };
    requestAnimationFrame(note);
}"""


def town(count: int) -> list[Point]:
    width = math.ceil(math.sqrt(count))
    corners = (destination((48.2, 16.37), 90, SPACING_M * (at % width)) for at in range(count))
    return [destination(each, 0, SPACING_M * (at // width)) for at, each in enumerate(corners)]


def poses_round(place: Point, count: int) -> list[dict[str, float]]:
    bearings = [360 * at / count for at in range(count)]
    spots = {(each + 180) % 360: destination(place, each, 28) for each in bearings}
    return [{"lat": lat, "lon": lon, "heading_deg": each} for each, (lat, lon) in spots.items()]


def seed(count: int, findings: int, photos_per_task: int) -> str:
    """Runs inside the server's Django, and returns the campaign's id."""
    from django.contrib.auth.models import User
    from django.db import transaction

    from tasks_app.models import Assessment, Campaign, Finding, Photo, Run, Task, Volunteer
    from tasks_app.services.findings import assessments, presets

    noise, grade = random.Random(0), presets.FEMA
    form = [grade.to_json(), {"key": "people", "label": "People inside", "kind": "number"}]
    asked = {each["key"]: {"label": each["label"], "kind": each["kind"]} for each in form}
    owner = User.objects.get(username=USER)
    campaign = Campaign.objects.create(owner=owner, title="Town", defaults={"questions": form})
    people = Volunteer.objects.bulk_create(Volunteer() for _ in range(200))
    picked = {"campaign": campaign, "outcome": "selected", "file": "a.jpg", "format": "jpeg"}
    rows: dict[type, list] = {Task: [], Photo: [], Run: [], Finding: [], Assessment: []}
    for at, (lat, lon) in enumerate(town(count)):
        ring = [Plane((lat, lon)).point(*corner)[::-1] for corner in CORNERS_M]
        task = Task(campaign=campaign, title=f"House {at}", reference=f"B-{at}", questions=form)
        task.lat, task.lon, task.side_count, task.extent_m = lat, lon, 6, 25
        task.timezone = "Europe/Vienna"
        task.shape = {"type": "Polygon", "coordinates": [ring]}
        task.attributes = {"district": f"Ward {at * 12 // count + 1}", "parcel": f"{at:06}"}
        task.attributes |= {
            "use": noise.choice(["home", "shop", "school"]),
            "street": "Main Street",
        }
        task.attributes |= {name: noise.randint(1, 99) for name in ("age", "area", "flats", "rent")}
        photos = [
            Photo(task=task, from_file=pose, **pose, **picked)
            for pose in poses_round((lat, lon), photos_per_task)
        ]
        states = noise.choices(["covered", "weak", "missing"], [8, 1, 1], k=6)
        sides = [
            {"band": 0, "sector": sector, "state": state, "photos": noise.randint(1, 5)}
            for sector, state in enumerate(states)
        ]
        picks = [str(each.pk) for each in photos]
        run = Run(pk=at + 1, task=task, state="finished", picks=picks, coverage=sides)
        task.current_run_id = run.pk
        said = [
            Finding(task=task, volunteer=noise.choice(people), asked=asked, answers=answers)
            for _ in range(findings // count)
            for answers in [{grade.key: noise.choice(grade.choices), "people": noise.randrange(9)}]
        ]
        summed = [assessments.summed(said, picks)] if said else []
        for model, made in zip(rows, ([task], photos, [run], said, summed), strict=True):
            rows[model] += made
    with transaction.atomic():
        for model, made in rows.items():
            model.objects.bulk_create(made)
    return str(campaign.pk)


def time_requests(server: Server, api: httpx.Client, campaign_id: str) -> None:
    web, url = web_process(server), f"/api/v1/campaigns/{campaign_id}/"

    def timed(name: str, path: str, repeats: int = 5, **options: object) -> httpx.Response:
        walls, before = [], sum(web.cpu_times()[:2])
        for _ in range(repeats):
            started = time.perf_counter()
            response = api.get(path, **options)
            walls.append(time.perf_counter() - started)
            assert response.status_code in (200, 304), response.text
        cpu = (sum(web.cpu_times()[:2]) - before) / repeats
        figures = (
            1000 * statistics.median(walls),
            1000 * cpu,
            response.num_bytes_downloaded / 1000,
        )
        print(f"{name:44}", *(f"{each:>10,.0f}" for each in figures))
        return response

    api.get(url)  # The server's first request of all loads its modules.
    print(f"{'':44}", *(f"{each:>10}" for each in ("ms", "CPU ms", "kB sent")))
    timed("Board's data, the first poll", f"{url}progress/", 1)
    task = f"/api/v1/tasks/{api.get(f'{url}progress/').json()['tasks'][0]['id']}/"
    for title in ("Hall", "School", "Clinic"):
        api.patch(task, json={"title": title}).raise_for_status()
        timed("Board's data, after a change", f"{url}progress/", 1)
    last = timed("Board's data, for a further reader", f"{url}progress/")
    timed(
        "A poll when nothing has changed",
        f"{url}progress/",
        headers={"If-None-Match": last.headers["ETag"]},
    )
    timed("Totals by an attribute", f"{url}progress/?by=attribute:district", 1)
    timed("Shapes and attributes, fetched beside it", f"{url}places/")
    timed("1,000 tasks of the live layer", "/api/v1/ogc/collections/tasks/items", 1)


def frame_times_ms(page: Page) -> list[float]:
    """While the map is dragged to and fro, with a rest after each drag."""
    page.evaluate(TIME_FRAMES)
    for start, end in ((1200, 600), (600, 1200)) * 2:
        page.mouse.move(start, 400)
        page.mouse.down()
        page.mouse.move(end, 500, steps=30)
        page.mouse.up()
        page.wait_for_timeout(150)
    times = page.evaluate("window.frameTimes")
    return sorted(later - earlier for earlier, later in itertools.pairwise(times))


def time_panning(server: Server, campaign_id: str) -> None:
    with chromium() as browser:
        page = browser.new_context(**DESKTOP).new_page()
        sign_in(page, server, USER)
        page.goto(f"{server.url}/campaigns/{campaign_id}/")
        shown = page.wait_for_function(
            "() => document.querySelector('#tasks li') && performance.now()"
        )
        print(f"\nThe board is on screen after {shown.json_value():,.0f} ms.\n")
        print(
            f"{'Frames while panning, ms':44}",
            *(f"{each:>10}" for each in ("median", "95%", "longest")),
        )
        for name in ("The whole town", "Two zoom levels in", "Four zoom levels in"):
            times = frame_times_ms(page)
            figures = (statistics.median(times), times[len(times) * 95 // 100], times[-1])
            print(f"{name:44}", *(f"{each:>10,.0f}" for each in figures))
            for _ in range(2):
                page.get_by_role("button", name="Zoom in").click()
                page.wait_for_timeout(500)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tasks", type=int, default=5000)
    parser.add_argument("--findings", type=int, default=50_000)
    parser.add_argument("--photos-per-task", type=int, default=4)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=options.folder) as scratch,
        serving(scratch, PYTHONPATH=str(Path(__file__).parents[1])) as server,
    ):
        api = server.new_user(USER)
        campaign_id = server.shell(SEED.format(**vars(options)))
        time_requests(server, api, campaign_id)
        time_panning(server, campaign_id)


if __name__ == "__main__":
    main()
