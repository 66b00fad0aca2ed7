"""How the results page and its reads grow with a task's photos.

    python -m benchmarks.results_page FOLDER [--photos 20 2000 10000]

A real server and worker run in FOLDER, which keeps the tasks for the next time. The photos are
simulated: 300 rendered pictures, each used for many photos with their own positions and hashes.
The worker extracts and matches every one, which takes minutes the first time.
"""

import argparse
import hashlib
import os
import random
import statistics
import time
import uuid
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import httpx

from harness.chromium import DESKTOP, chromium
from harness.live import Server, serving, settled, sign_in
from selection.simulation import simulate_crowd

PICTURES = 300
SCATTER_M = 4
REPEATS = 5
BUDGETS = (10, 4, 9, 6, 8)
USER = "benchmark"
SEED = "from benchmarks.results_page import seed; seed({count})"
IS_USABLE = """() => document.querySelector('#grid .tile') && document.querySelector('.pin')
    && document.querySelector('#strip img').complete && performance.now()"""
HAS_RECEIVED = "count => document.querySelector('#stages b').textContent === count"
SLIDE = """budget => {
    const slider = document.getElementById('budget');
    slider.value = budget;
    for (const name of ['input', 'change']) slider.dispatchEvent(new Event(name));
    return performance.now();
}"""
HAS_PICKS = "n => document.querySelectorAll('#strip .tile').length === n && performance.now()"
FILTER = """() => new Promise(done => {
    const started = performance.now();
    document.querySelector('#ring polygon').dispatchEvent(new Event('click'));
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - started)));
})"""


def seed(count: int) -> None:
    """Runs inside the server's Django, and prints the task's id and its owner's API key."""
    from django.contrib.auth.models import User
    from rest_framework.authtoken.models import Token

    from harness.live import PASSWORD
    from tasks_app.models import Photo, Volunteer
    from tasks_app.services import tasks
    from tasks_app.services.base import scheduling

    owner = User.objects.filter(username=USER).first()
    owner = owner or User.objects.create_user(USER, password=PASSWORD)
    task = owner.tasks.filter(title=f"{count} simulated photos").first()
    if task is None:
        crowd = simulate_crowd(min(count, PICTURES), size=(640, 480))
        terms = crowd.task.to_json() | {
            "starts_at": crowd.task.starts_at,
            "ends_at": crowd.task.ends_at,
        }
        task = tasks.publish(owner=owner, title=f"{count} simulated photos", **terms)
        people = Volunteer.objects.bulk_create(Volunteer() for _ in range(min(count, 200)))
        Photo.objects.bulk_create(_photos(task, crowd.shots, people, count), batch_size=200)
        scheduling.mark_changed(task.pk)
    print(task.pk, Token.objects.get_or_create(user=owner)[0].key)


def _photos(task: Any, shots: list[Any], people: list[Any], count: int) -> list[Any]:
    from django.core.files.base import ContentFile
    from django.core.files.storage import default_storage

    from selection.geo import destination
    from tasks_app.models import Photo
    from tasks_app.services.base import files
    from tasks_app.services.photos import records

    rng, photos, stored = random.Random(count), [], {}
    for number in range(count):
        shot, photo_id = shots[number % len(shots)], uuid.uuid4()
        lat, lon = destination(shot.record.position, rng.uniform(0, 360), rng.gauss(0, SCATTER_M))
        photo = Photo(
            id=photo_id,
            task=task,
            volunteer=rng.choice(people),
            file=f"IMG_{number:05}.jpg",
            from_file=replace(shot.record, lat=lat, lon=lon).to_json(),
            sha256=hashlib.sha256(f"{count} {number}".encode()).hexdigest(),
            is_ready=True,
        )
        records.merge_into(photo)
        if shot.name not in stored:
            name = files.new_name("originals", photo_id, "jpeg")
            photo.original = default_storage.save(name, ContentFile(shot.jpeg))
            thumbnail = files.ensure_rendition(photo, files.Rendition.THUMBNAIL)
            stored[shot.name] = str(photo.original), default_storage.path(thumbnail)
        else:
            photo.original, thumbnail = stored[shot.name]
            own = Path(default_storage.path(files.rendition_name(photo, files.Rendition.THUMBNAIL)))
            own.parent.mkdir(exist_ok=True)
            own.hardlink_to(thumbnail)
        photos.append(photo)
    return photos


def median_ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def time_reads(api: httpx.Client, task_id: str) -> dict[str, float]:
    task = f"/api/v1/tasks/{task_id}/"
    feed = api.get(f"{task}results/").json()
    first, second = feed["selection"]["picks"][:2]
    reads = {
        "Whole feed": f"{task}results/",
        "Feed, nothing new": f"{task}results/?since={feed['cursor']}",
        "Coverage over time": f"{task}results/history/",
        "Match graph": f"{task}results/graph/",
        "Two photos' matches": f"{task}results/photos/{first}/matches/{second}/",
        "Volunteers": f"{task}volunteers/",
        "One thumbnail": f"/api/v1/photos/{first}/thumbnail/",
    }
    return {
        name: median_ms(lambda url=url: api.get(url).raise_for_status())
        for name, url in reads.items()
    }


def time_slide(page: Any, budget: int) -> float:
    started = page.evaluate(SLIDE, budget)
    return float(page.wait_for_function(HAS_PICKS, arg=budget).json_value() - started)


def time_upload(page: Any, api: httpx.Client, task_id: str, number: int) -> float:
    """From the upload's acknowledgement until the open page shows a run that includes it."""
    received = page.locator("#stages b").first
    before = int(received.inner_text().replace(",", ""))
    content = simulate_crowd(8, seed=100 + number, flaws={}).shots[0].jpeg
    photo = api.post(f"/api/v1/tasks/{task_id}/photos/", files={"file": ("new.jpg", content)})
    started = time.perf_counter()
    page.wait_for_function(HAS_RECEIVED, arg=f"{before + 1:,}")
    elapsed_ms = 1000 * (time.perf_counter() - started)
    api.delete(f"/api/v1/photos/{photo.json()['id']}/").raise_for_status()
    settled(api, task_id)
    page.wait_for_function(HAS_RECEIVED, arg=f"{before:,}")
    return elapsed_ms


def time_page(browser: Any, server: Server, api: httpx.Client, task_id: str) -> dict[str, float]:
    """Each load is in a new browser profile, so nothing is cached."""
    with browser.new_context() as context:
        sign_in(context.new_page(), server, USER)
        cookies = context.storage_state()
    loads = []
    for _ in range(REPEATS):
        with browser.new_context(**DESKTOP, storage_state=cookies) as context:
            page = context.new_page()
            page.goto(f"{server.url}/tasks/{task_id}/", wait_until="commit")
            loads.append(page.wait_for_function(IS_USABLE).json_value())
    with browser.new_context(**DESKTOP, storage_state=cookies) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(f"{server.url}/tasks/{task_id}/", wait_until="load")
        page.wait_for_function(IS_USABLE)
        slides = [time_slide(page, budget) for budget in BUDGETS]
        filters = [page.evaluate(FILTER) for _ in range(REPEATS)]
        uploads = [time_upload(page, api, task_id, number) for number in range(REPEATS)]
    times = {
        "Page usable": loads,
        "Budget slider to new picks": slides,
        "Filter by side": filters,
        "Upload to updated map": uploads,
    }
    return {name: statistics.median(each) for name, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--photos", type=int, nargs="+", default=[20, 2000, 10_000])
    options = parser.parse_args()
    columns = {}
    with serving(options.folder.resolve()) as server, chromium() as browser:
        for count in options.photos:
            root = os.fspath(Path(__file__).parents[1])
            task_id, key = server.shell(SEED.format(count=count), PYTHONPATH=root).split()
            headers = {"Authorization": f"Token {key}"}
            with httpx.Client(base_url=server.url, headers=headers, timeout=120) as api:
                # A run after the restart, so that the worker is as warm as on a live task.
                api.patch(f"/api/v1/tasks/{task_id}/", json={"budget": BUDGETS[-1]})
                api.post(f"/api/v1/tasks/{task_id}/runs/").raise_for_status()
                assert settled(api, task_id, seconds=3600)["status"] == "current"
                columns[count] = time_reads(api, task_id) | time_page(browser, server, api, task_id)
    print(f"| Median of {REPEATS}, ms |", " | ".join(f"{n:,} photos" for n in columns), "|")
    print("|---|" + "---:|" * len(columns))
    for name in columns[options.photos[0]]:
        print(f"| {name} |", " | ".join(f"{each[name]:,.0f}" for each in columns.values()), "|")


if __name__ == "__main__":
    main()
