"""Every page, API read, admin list, command and library call, at several sizes.

    python -m benchmarks.interfaces FOLDER [--photos 20 2000 20000] [--tasks 1000]

It shares FOLDER and its simulated tasks with benchmarks.results_page, which times the results
page's own reads and the browser.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx

from benchmarks.load_site import simulated
from benchmarks.results_page import SEED, USER, median_ms
from harness.live import PASSWORD, TRISELECT, Server, serving, settled
from selection import select_folder
from selection.cache import FolderCache
from selection.simulation import simulate_crowd
from selection.task_file import read_task_file

MAKE_ADMIN = f"""
from django.contrib.auth.models import User
User.objects.filter(username="{USER}").update(is_staff=True, is_superuser=True)
"""
Column = dict[str, float]


def signed_in(server: Server) -> httpx.Client:
    browser = httpx.Client(base_url=server.url, timeout=300)
    browser.get("/accounts/login/")
    token = browser.cookies["csrftoken"]
    form = {"login": USER, "password": PASSWORD, "csrfmiddlewaretoken": token}
    browser.post("/accounts/login/", data=form)
    browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]
    return browser


def time_gets(browser: httpx.Client, urls: dict[str, str]) -> Column:
    return {
        name: median_ms(lambda url=url: browser.get(url).raise_for_status())
        for name, url in urls.items()
    }


def once_ms(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def time_task(browser: httpx.Client, task_id: str) -> Column:
    page, api = f"/tasks/{task_id}/", f"/api/v1/tasks/{task_id}/"
    pick = settled(browser, task_id, 3600)["selected_ids"][0]
    reads = {
        "Page: results": page,
        "Page: volunteer": f"{page}contribute/",
        "Page: edit": f"{page}edit/",
        "Page: report": f"{page}report/",
        "API: task": api,
        "API: selection": f"{api}selection/",
        "API: coverage": f"{api}coverage/",
        "API: 200 photos": f"{api}photos/",
        "API: my photos": f"{api}my-photos/",
        "API: results feed": f"{api}results/",
        "API: coverage over time": f"{api}results/history/",
        "API: match graph": f"{api}results/graph/",
        "API: one original": f"/api/v1/photos/{pick}/original/",
        "Export: ZIP of the selection": f"{api}export/zip/?photos=selected",
        "Export: CSV of all": f"{api}export/csv/?photos=all",
        "Export: GeoJSON of all": f"{api}export/geojson/?photos=all",
        "Admin: photos": f"/admin/tasks_app/photo/?task__id__exact={task_id}",
    }
    column = time_gets(browser, reads)
    spot = {"lat": 34.2463, "lon": 108.904}
    guide = partial(browser.post, f"{api}guidance/", json=spot)
    column["API: guidance"] = median_ms(lambda: guide().raise_for_status())
    content, sent = simulate_crowd(8, seed=900, flaws={}).shots[0].jpeg, []
    column["API: upload one photo"] = once_ms(
        lambda: sent.append(browser.post(f"{api}photos/", files={"file": ("new.jpg", content)}))
    )
    settled(browser, task_id)
    browser.delete(f"/api/v1/photos/{sent[0].json()['id']}/").raise_for_status()
    settled(browser, task_id)
    return column


def time_commands(scratch: Path, count: int) -> Column:
    photos = simulated(scratch, count, seed=400)
    env = os.environ | {"XDG_CACHE_HOME": tempfile.mkdtemp(dir=scratch)}
    run = partial(subprocess.run, env=env, check=True, stdout=subprocess.DEVNULL)
    select = [TRISELECT, "select", photos.folder, "--task", photos.task_file]
    column = {"Command: select, cold": once_ms(partial(run, select))}
    column["Command: select, cached"] = once_ms(partial(run, select))
    column["Command: inspect"] = once_ms(
        partial(run, [TRISELECT, "inspect", "--json", photos.folder])
    )
    return column


def time_library(scratch: Path, count: int) -> Column:
    photos = simulated(scratch, count, seed=400)
    with tempfile.TemporaryDirectory(dir=scratch) as cache:
        task = read_task_file(photos.task_file)
        select = partial(select_folder, photos.folder, task, cache=FolderCache(cache))
        return {f"Library: select_folder, {state}": once_ms(select) for state in ("cold", "cached")}


def time_many_tasks(browser: httpx.Client, count: int) -> Column:
    body = {"title": "Simulated town", "defaults": {"is_public": True, "radius_m": 100}}
    campaign = browser.post("/api/v1/campaigns/", json=body).raise_for_status().json()["id"]
    api = f"/api/v1/campaigns/{campaign}/"
    rows = (f"{n},House {n},{48 + n // 40 / 2000},{16 + n % 40 / 1300}" for n in range(count))
    file = {"file": ("targets.csv", "id,title,lat,lon\n" + "\n".join(rows))}
    column = {
        "API: import": once_ms(lambda: browser.post(f"{api}import/", files=file).raise_for_status())
    }
    reads = {
        "Page: my tasks, searched": "/?q=House",
        "Page: campaign board": f"/campaigns/{campaign}/",
        "API: campaign progress": f"{api}progress/",
        "API: 200 tasks": f"/api/v1/tasks/?campaign={campaign}",
        "API: public tasks nearby": "/api/v1/explore/?lat=48&lon=16",
        "API: schema": "/api/v1/schema/",
        "Admin: tasks": "/admin/tasks_app/task/",
        "Admin: runs": "/admin/tasks_app/run/",
        "Admin: all photos": "/admin/tasks_app/photo/",
        "Admin: operations": "/admin/tasks_app/job/",
    }
    column |= time_gets(browser, reads)
    guide = partial(browser.post, f"{api}guidance/", json={"lat": 48.001, "lon": 16.001})
    column["API: campaign guidance"] = median_ms(lambda: guide().raise_for_status())
    browser.delete(api).raise_for_status()
    return column


def print_table(columns: dict[str, Column]) -> None:
    print("| ms |", " | ".join(columns), "|\n|---|" + "---:|" * len(columns))
    for name in next(iter(columns.values())):
        cells = (f"{each[name]:,.0f}" if name in each else "" for each in columns.values())
        print(f"| {name} |", " | ".join(cells), "|")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("--photos", type=int, nargs="+", default=[20, 2000, 20_000])
    parser.add_argument("--tasks", type=int, default=1000)
    parser.add_argument("--skip-commands", action="store_true", help="they render every photo")
    options = parser.parse_args()
    columns: dict[str, Column] = {}
    with serving(options.folder, "--demo") as server:
        for count in options.photos:
            checkout = os.fspath(Path(__file__).parents[1])
            task_id, _ = server.shell(SEED.format(count=count), PYTHONPATH=checkout).split()
            server.shell(MAKE_ADMIN)
            columns[f"{count:,} photos"] = time_task(signed_in(server), task_id)
        many = time_many_tasks(signed_in(server), options.tasks)
    for count in [] if options.skip_commands else options.photos:
        columns[f"{count:,} photos"] |= time_commands(options.folder, count)
        columns[f"{count:,} photos"] |= time_library(options.folder, count)
    print_table(columns)
    print_table({f"{options.tasks:,} tasks": many})
    started = time.perf_counter()
    with serving(options.folder, "--demo"):
        start_up = {"Warm `serve --demo`, until healthy": 1000 * (time.perf_counter() - started)}
    ask_help = partial(subprocess.run, [TRISELECT, "--help"], check=True, capture_output=True)
    print_table({"Start-up": start_up | {"`triselect --help`": median_ms(ask_help)}})


if __name__ == "__main__":
    main()
