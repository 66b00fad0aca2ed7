"""The platform under load, on real installs that it starts on loopback.

python -m benchmarks.load SCRATCH [crowd folder workers budget] [--deployed]
python -m benchmarks.load SCRATCH folder workers --folder PHOTOS --task task.json

Simulated photos are rendered into SCRATCH once. `workers` and --deployed need PostgreSQL and Redis.
"""

import argparse
import signal
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import psutil

from benchmarks.load_crowd import send_crowd
from benchmarks.load_site import (
    PhotoSet,
    install,
    p95,
    simulated,
    upload_folder,
    wait_until_current,
)
from harness.installs import Install

SINGLE_PHOTOS = 40
BUDGETS = (12, 5, 20, 8, 30, 10, 4, 16, 24, 6)

Rows = Iterator[tuple[str, str]]


def crowd(args: argparse.Namespace) -> Rows:
    count = args.photos or 2000
    photos = simulated(args.scratch, count + SINGLE_PHOTOS, args.seed)
    with install(args.deployed) as site:
        task, files = photos.publish(site.api), photos.files
        result = send_crowd(site, task, files[:count], args.volunteers, args.kb_per_second * 1000)
        catching_up = _seconds(wait_until_current, site, task, 0.25)
        errors = sum(times for status, times in result.statuses.items() if status >= 500)
        yield (
            f"{args.volunteers} uploaders at {args.kb_per_second} kB/s, {count:,} photos",
            f"{result.lost} lost, {result.doubled} doubled, {errors} 5xx; sent in "
            f"{result.seconds:.0f} s, current {catching_up:.0f} s later",
        )
        for name, seconds in result.read_seconds.items():
            yield f"… {name}, p95 of {len(seconds)}", f"{1000 * p95(seconds):.0f} ms"
        delays = []
        for file in files[count:]:
            sent = {"file": (file.name, file.read_bytes())}
            site.api.post(f"/api/v1/tasks/{task['id']}/photos/", files=sent).raise_for_status()
            delays.append(_seconds(wait_until_current, site, task, 0.05))
        yield (
            f"Acknowledged to updated selection, {len(delays)} photos one by one into {count:,}",
            f"p95 {p95(delays):.2f} s, median {median(delays):.2f} s",
        )


def folder(args: argparse.Namespace) -> Rows:
    photos = _given(args) or simulated(args.scratch, args.photos or 500, args.seed)
    selecting, serving = [], []
    with install(args.deployed) as site:
        select = ["select", photos.folder, "--task", photos.task_file, "--no-cache"]
        before = _cpu_seconds(site)
        for _ in range(args.repeats):
            selecting.append(_seconds(lambda: site.server.run(*select).check_returncode()))
            task = photos.publish(site.api)
            sending = _seconds(upload_folder, site, photos, task)
            serving.append(sending + _seconds(wait_until_current, site, task, 0.1))
        spent = {role: cpu - before[role] for role, cpu in _cpu_seconds(site).items()}
        folder_bytes = {
            each.name: sum(file.stat().st_size for file in each.rglob("*") if file.is_file())
            for each in (site.server.data / "files").iterdir()
        }
    count = len(photos.files)
    yield (
        f"{count:,} photos through upload and workers, against `select --no-cache`",
        f"{median(serving):.1f} s against {median(selecting):.1f} s: "
        f"{median(serving) / median(selecting):.2f}×",
    )
    sent = count * args.repeats
    cpu = (f"{role} {1000 * seconds / sent:.0f} ms" for role, seconds in spent.items())
    yield "… CPU for each photo", ", ".join(cpu)
    sizes = (f"{name} {size / sent / 1000:,.0f} kB" for name, size in sorted(folder_bytes.items()))
    yield "… storage for each photo", ", ".join(sizes)


def workers(args: argparse.Namespace) -> Rows:
    photos = _given(args) or simulated(args.scratch, args.photos or 500, args.seed)
    for tasks in args.tasks:
        seconds: dict[int, list[float]] = {1: [], 2: []}
        for count in (1, 2) * args.repeats:
            seconds[count].append(_drain_seconds(photos, tasks, count))
        one, two = (tasks * len(photos.files) / median(seconds[count]) for count in (1, 2))
        yield (
            f"Two 1-thread workers against one, {tasks} × {len(photos.files):,} photos queued",
            f"{two:.1f} against {one:.1f} photos/s: {two / one:.2f}×",
        )


def budget(args: argparse.Namespace) -> Rows:
    photos = simulated(args.scratch, args.photos or 2000, args.seed)
    with install(args.deployed) as site:
        task = photos.publish(site.api)
        upload_folder(site, photos, task)
        wait_until_current(site, task, 1)

        def change(to: int) -> None:
            site.api.patch(f"/api/v1/tasks/{task['id']}/", json={"budget": to}).raise_for_status()
            wait_until_current(site, task, 0.05)

        delays = [_seconds(change, each) for each in BUDGETS]
        memory = max(each.memory_info().rss for each in site.processes("worker"))
    yield (
        f"A new budget at {len(photos.files):,} photos, {len(delays)} times",
        f"slowest {max(delays):.2f} s, median {median(delays):.2f} s",
    )
    yield "… the worker's memory", f"{memory / 1e6:,.0f} MB"


def _drain_seconds(photos: PhotoSet, tasks: int, workers: int) -> float:
    """From a filled queue until every task's selection is current."""
    with install(True, workers, WORKER_THREADS="1") as site:
        paused = site.processes("worker")
        for each in paused:
            each.send_signal(signal.SIGSTOP)
        published = [photos.publish(site.api) for _ in range(tasks)]
        for task in published:
            upload_folder(site, photos, task)
        for each in paused:
            each.send_signal(signal.SIGCONT)
        return sum(_seconds(wait_until_current, site, task, 0.25) for task in published)


def _given(args: argparse.Namespace) -> PhotoSet | None:
    return PhotoSet(args.folder.resolve(), args.task.resolve()) if args.folder else None


def _seconds(action: Callable[..., object], *args: object) -> float:
    started = time.perf_counter()
    action(*args)
    return time.perf_counter() - started


def _cpu_seconds(site: Install) -> dict[str, float]:
    processes = {role: site.processes(role) for role in ("web", "worker")}
    if site.postgresql:
        parent = psutil.Process(site.postgresql.process.pid)
        processes["PostgreSQL"] = [parent, *parent.children()]
    return {
        role: sum(sum(each.cpu_times()[:4]) for each in group) for role, group in processes.items()
    }


def main() -> None:
    cases = {each.__name__: each for each in (crowd, folder, workers, budget)}
    parser = argparse.ArgumentParser(description="The platform under load.")
    parser.add_argument("scratch", type=lambda name: Path(name).resolve())
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(cases))
    parser.add_argument("--deployed", action="store_true", help="on PostgreSQL and Redis")
    parser.add_argument("--photos", type=int, help="how many to simulate")
    parser.add_argument("--folder", type=Path, help="real photos, for `folder` and `workers`")
    parser.add_argument("--task", type=Path, help="their task file, with lat and lon")
    parser.add_argument("--tasks", type=int, nargs="+", default=[4], help="for `workers`")
    parser.add_argument("--volunteers", type=int, default=200)
    parser.add_argument("--kb-per-second", type=int, default=20)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int, default=300)
    args = parser.parse_args()
    if set(args.cases) - cases.keys() or bool(args.folder) != bool(args.task):
        parser.error(f"the cases are {', '.join(cases)}; --folder and --task go together")
    print("| What | Measured |\n|---|---|")
    for name in args.cases or cases:
        for what, measured in cases[name](args):
            print(f"| {what} | {measured} |", flush=True)


if __name__ == "__main__":
    main()
