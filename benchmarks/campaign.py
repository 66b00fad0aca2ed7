"""How every feature of a campaign grows with its tasks.

    python -m benchmarks.campaign FOLDER [--tasks 500 5000] [--photos-per-task 4]

A real server runs in a scratch folder in FOLDER. The simulated town is that of `benchmarks.board`,
with ten findings for each task. Its photos are records with no pictures. The ratio is that of the
last column's time to the first's, and should not pass that of their tasks.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx

from benchmarks.board import SEED, USER, town
from benchmarks.export_stream import web_process
from benchmarks.interfaces import signed_in
from harness.chromium import DESKTOP, chromium
from harness.live import Server, serving, sign_in
from harness.photo_files import photo_bytes
from selection.geo import Point, destination

FINDINGS_PER_TASK = 10
REPEATS = 10  # Of whatever is quick.
EXPORTS = (
    *("zip", "csv", "geojson", "odm", "tasks-csv", "tasks-geojson", "findings-csv"),
    *("gpkg", "xlsx", "kmz"),
)
MAKE_SERIES = """
from tasks_app.models import Task
Task.objects.filter(campaign={!r}).update(purpose="time-series")
"""


class Trial:
    """One campaign on one server. `results` has each feature's ms, and the server's CPU ms."""

    def __init__(self, server: Server, count: int, per_task: int) -> None:
        self.server, self.api, self.web = server, server.new_user(USER), web_process(server)
        self.api.timeout = httpx.Timeout(600)
        sizes = {"tasks": count, "findings": FINDINGS_PER_TASK * count, "photos_per_task": per_task}
        self.id, self.places = server.shell(SEED.format(**sizes)), town(count)
        self.url = f"/api/v1/campaigns/{self.id}/"
        self.task_id = self.api.get(f"{self.url}assessing/").json()["tasks"][0][0]
        self.results: dict[str, tuple[float, float]] = {}

    def timed(self, name: str, call: Callable[[], httpx.Response], repeats: int = 1) -> None:
        walls, before = [], self.cpu_ms()
        for _ in range(repeats):
            started = time.perf_counter()
            call().raise_for_status()
            walls.append(1000 * (time.perf_counter() - started))
        self.results[name] = statistics.median(walls), (self.cpu_ms() - before) / repeats

    def timed_get(self, name: str, path: str, repeats: int = 1) -> None:
        self.timed(name, partial(self.api.get, path), repeats)

    def timed_after_a_change(self, name: str, path: str) -> None:
        self.api.patch(f"/api/v1/tasks/{self.task_id}/", json={"title": name}).raise_for_status()
        self.timed_get(name, path)

    def timed_page(self, name: str, page, path: str) -> None:
        before = self.cpu_ms()
        page.goto(self.server.url + path)
        shown = page.wait_for_function(
            "() => document.querySelector('#tasks li') && performance.now()"
        )
        self.results[name] = shown.json_value(), self.cpu_ms() - before

    def cpu_ms(self) -> float:
        return 1000 * sum(self.web.cpu_times()[:2])

    def spots(self) -> list[Point]:
        middle = self.places[len(self.places) // 2]
        return [destination(middle, 37 * at, 28) for at in range(REPEATS)]


def importing(trial: Trial) -> None:
    """The same places as points, into a campaign of their own."""
    other = trial.api.post("/api/v1/campaigns/", json={"title": "Points"}).json()["id"]
    rows = (f"B-{at},House {at},{lat:.7f},{lon:.7f}" for at, (lat, lon) in enumerate(trial.places))
    files = {"file": ("town.csv", "\n".join(["id,title,lat,lon", *rows]))}
    send = partial(trial.api.post, f"/api/v1/campaigns/{other}/import/", files=files)
    send(params={"preview": "true"})  # Loads the time zones.
    trial.timed("Preview a list", partial(send, params={"preview": "true"}))
    trial.timed("Import it", send)
    trial.timed("Import it again", send)


def watching(trial: Trial) -> None:
    url = trial.url
    trial.timed_get("Board's data, first", f"{url}progress/")
    trial.timed_after_a_change("Board's data, after a change", f"{url}progress/")
    trial.timed_get("Board's data, unchanged", f"{url}progress/", REPEATS)
    trial.timed_get("Tray", f"{url}tray/", REPEATS)
    shared = httpx.URL(trial.api.post(f"{url}share/", json={}).json()["url"]).path
    trial.timed_get("Shared page's data", f"/api/v1{shared}progress/")
    with chromium() as browser:
        page = browser.new_context(**DESKTOP).new_page()
        sign_in(page, trial.server, USER)
        trial.timed_page("Board on screen", page, f"/campaigns/{trial.id}/")
        trial.timed_page("Shared page on screen", page, shared)
    trial.timed("Report", partial(signed_in(trial.server).get, f"/campaigns/{trial.id}/report/"))


def exporting(trial: Trial) -> None:
    for kind in EXPORTS:
        trial.timed_get(f"Export all, {kind}", f"{trial.url}export/{kind}/?photos=all")
    for layer in ("tasks", "photos"):
        items = f"/api/v1/ogc/collections/{layer}/items?campaign={trial.id}&limit=500"
        trial.timed_get(f"Live layer, 500 {layer}", items, 3)


def assessing(trial: Trial) -> None:
    trial.timed_get("The queue to assess", f"{trial.url}assessing/", 3)
    trial.timed_get("One task to assess", f"/api/v1/tasks/{trial.task_id}/assessment/", REPEATS)


def volunteering(trial: Trial) -> None:
    url, phone = trial.url, httpx.Client(base_url=trial.server.url, timeout=600)
    token = httpx.URL(trial.api.get(url).json()["join_url"]).path.split("/")[-2]
    trial.timed("Volunteer's page", partial(phone.get, f"/join/{token}/"), REPEATS)
    key = phone.post("/api/v1/join/", json={"token": token}).json()["key"]
    phone.headers["Authorization"] = f"Volunteer {key}"
    spots = [{"lat": lat, "lon": lon} for lat, lon in trial.spots()]
    guide = partial(phone.post, f"{url}guidance/")
    first, later = (each | {"around": True} for each in spots), iter(spots)
    trial.timed("Volunteer's first data", lambda: guide(json=next(first)), REPEATS)
    trial.timed("Guidance", lambda: guide(json=next(later)), REPEATS)
    files = iter([{"file": photo_bytes(at, **each)} for at, each in enumerate(spots)])
    trial.timed("Upload and sort", lambda: phone.post(f"{url}photos/", files=next(files)), REPEATS)


def changing(trial: Trial) -> None:
    """Last, as these keep the worker busy."""
    api, url = trial.api, trial.url
    trial.server.shell(MAKE_SERIES.format(trial.id))
    trial.timed_get("Board of time series, first", f"{url}progress/")
    trial.timed_after_a_change("The same, after a change", f"{url}progress/")
    body = {"title": "One more", "lat": 48.2002, "lon": 16.3704, "campaign": trial.id}
    trial.timed("Add a task, sorting again", partial(api.post, "/api/v1/tasks/", json=body))
    api.patch(url, json={"defaults": {"radius_m": 120}}).raise_for_status()
    trial.timed("Apply a new radius", partial(api.post, f"{url}apply-defaults/", json={}))


def print_table(counts: list[int], columns: list[dict[str, tuple[float, float]]]) -> None:
    headings = (f"{f'{count:,} tasks':>18}" for count in counts)
    print(f"{'ms (server CPU ms)':30}", *headings, f"{'ratio':>7}")
    for name in columns[0]:
        cells = ("{:,.0f} ({:,.0f})".format(*column[name]).rjust(18) for column in columns)
        print(f"{name:30}", *cells, f"{columns[-1][name][0] / columns[0][name][0]:7.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tasks", type=int, nargs="+", default=[500, 5000])
    parser.add_argument("--photos-per-task", type=int, default=4)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    columns, memory = [], []
    for count in options.tasks:
        with (
            tempfile.TemporaryDirectory(dir=options.folder) as scratch,
            serving(scratch, PYTHONPATH=str(Path(__file__).parents[1])) as server,
        ):
            trial = Trial(server, count, options.photos_per_task)
            for part in (importing, watching, exporting, assessing, volunteering, changing):
                part(trial)
            columns.append(trial.results)
            memory.append(f"{trial.web.memory_info().rss / 1e6:.0f}")
    print_table(options.tasks, columns)
    print(f"\nThe web process ends with {' and '.join(memory)} MB.")


if __name__ == "__main__":
    main()
