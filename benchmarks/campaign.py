"""How a campaign's import, sorting, board and exports grow with its tasks.

    python -m benchmarks.campaign FOLDER [--tasks 40 1000] [--photos-per-task 20]

A real server runs in a scratch folder in FOLDER. The town is a simulated grid of houses 60 m
apart. Its photos are records with no pictures, each task with a finished run of 8 picks.
"""

import argparse
import math
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from benchmarks.export_stream import web_process
from harness.chromium import DESKTOP, chromium
from harness.live import Server, serving, sign_in
from harness.photo_files import photo_bytes
from selection.geo import Point, destination

SPACING_M = 60
PICKS = 8
SEED = "from benchmarks.campaign import seed; seed({campaign_id!r}, {per_task})"


def seed(campaign_id: str, per_task: int) -> None:
    """Runs inside the server's Django."""
    from django.db import transaction

    from tasks_app.models import Photo, Run, Task

    noise = random.Random(0)
    sides = [{"band": 0, "sector": at, "state": "covered", "photos": 1} for at in range(8)]
    with transaction.atomic():
        for task in Task.objects.filter(campaign=campaign_id):
            photos = []
            for number in range(per_task):
                bearing = noise.uniform(0, 360)
                lat, lon = destination((task.lat, task.lon), bearing, noise.uniform(15, 25))
                pose = {"lat": lat, "lon": lon, "heading_deg": (bearing + 180) % 360}
                photo = Photo(task=task, campaign_id=campaign_id, from_file=pose, **pose)
                photo.file, photo.format = f"IMG_{noise.randrange(9999):04}.jpg", "jpeg"
                photo.outcome = "selected" if number < PICKS else "redundant"
                photos.append(photo)
            Photo.objects.bulk_create(photos)
            picks = [str(each.pk) for each in photos[:PICKS]]
            run = Run.objects.create(task=task, state="finished", picks=picks, coverage=sides)
            Task.objects.filter(pk=task.pk).update(current_run=run)


def town(count: int) -> list[Point]:
    width = math.ceil(math.sqrt(count))
    corners = (destination((48.2, 16.37), 90, SPACING_M * (at % width)) for at in range(count))
    return [destination(each, 0, SPACING_M * (at // width)) for at, each in enumerate(corners)]


def measure(server: Server, user: str, count: int, per_task: int) -> dict[str, str]:
    api, web, results = server.new_user(user), web_process(server), {}
    api.timeout = httpx.Timeout(600)

    def timed(name: str, call: Callable[[], httpx.Response], repeats: int = 1) -> None:
        walls, before = [], sum(web.cpu_times()[:2])
        for _ in range(repeats):
            started = time.perf_counter()
            call().raise_for_status()
            walls.append(time.perf_counter() - started)
        cpu = (sum(web.cpu_times()[:2]) - before) / repeats
        results[name] = f"{1000 * statistics.median(walls):,.0f} ({1000 * cpu:,.0f})"

    body = {"title": "Town", "defaults": {"radius_m": 150, "budget": PICKS}}
    campaign_id = api.post("/api/v1/campaigns/", json=body).json()["id"]
    url, places = f"/api/v1/campaigns/{campaign_id}/", town(count)
    rows = (f"B-{at},House {at},{lat:.7f},{lon:.7f}" for at, (lat, lon) in enumerate(places))
    files = {"file": ("town.csv", "\n".join(["id,title,lat,lon", *rows]))}
    api.post(f"{url}import/?preview=true", files=files)  # Loads the time zones.
    timed("Preview a list", lambda: api.post(f"{url}import/?preview=true", files=files))
    timed("Import it", lambda: api.post(f"{url}import/", files=files))
    server.shell(SEED.format(campaign_id=campaign_id, per_task=per_task))
    timed("Import it again", lambda: api.post(f"{url}import/", files=files))
    timed("Board's data", lambda: api.get(f"{url}progress/"), 10)
    timed("Tray", lambda: api.get(f"{url}tray/"), 10)
    for kind in ("csv", "geojson", "odm"):
        export = f"{url}export/{kind}/?photos=all"
        timed(f"Export all, {kind}", lambda export=export: api.get(export))
    results["Web process, MB"] = f"{web.memory_info().rss / 1e6:.0f}"
    with chromium() as browser:
        page = browser.new_context(**DESKTOP).new_page()
        sign_in(page, server, user)
        report = f"{server.url}/campaigns/{campaign_id}/report/"
        cookies = {each["name"]: each["value"] for each in page.context.cookies()}
        timed("Report", lambda: httpx.get(report, cookies=cookies, timeout=600))
        page.goto(f"{server.url}/campaigns/{campaign_id}/")
        shown = page.wait_for_function(
            "() => document.querySelector('#tasks li') && performance.now()"
        )
        results["Board on screen"] = f"{shown.json_value():,.0f}"
    body = {"title": "One more", "lat": 48.2002, "lon": 16.3704, "campaign": campaign_id}
    timed("Add a task, sorting again", lambda: api.post("/api/v1/tasks/", json=body))
    spots = (destination(places[count // 2], 17 * at, 25) for at in range(20))
    photos = iter([photo_bytes(at, lat=lat, lon=lon) for at, (lat, lon) in enumerate(spots)])
    timed("Upload and sort", lambda: api.post(f"{url}photos/", files={"file": next(photos)}), 20)
    api.patch(url, json={"defaults": {"radius_m": 120}})
    timed("Apply a new radius", lambda: api.post(f"{url}apply-defaults/", json={}))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tasks", type=int, nargs="+", default=[40, 1000])
    parser.add_argument("--photos-per-task", type=int, default=20)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    columns = []
    for count in options.tasks:
        with (
            tempfile.TemporaryDirectory(dir=options.folder) as scratch,
            serving(scratch, PYTHONPATH=str(Path(__file__).parents[1])) as server,
        ):
            columns.append(measure(server, "benchmark", count, options.photos_per_task))
    print(f"{'ms (server CPU ms)':28}", *(f"{f'{count:,} tasks':>18}" for count in options.tasks))
    for name in columns[0]:
        print(f"{name:28}", *(f"{column[name]:>18}" for column in columns))


if __name__ == "__main__":
    main()
