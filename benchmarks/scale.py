"""How the default method grows with a simulated crowd, from cold and on a warm index.

python -m benchmarks.scale [--photos 5000] [--warm 2000 10000] [--seed 100] [--folder DIR]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.speed import ours
from selection.cache import FolderCache
from selection.folder import load_folder
from selection.photos import Photo
from selection.pipeline import run_prefilter, run_viewpoints, run_visual
from selection.simulation import simulate_crowd
from selection.task import TaskSpec
from selection.visual import VisualIndex

SIZE = (640, 480)
ARRIVALS = 10


def cold_run(paths: list[Path], task: TaskSpec) -> tuple[float, float, float]:
    """The engine's seconds, and the whole process's CPU seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, task_file, result = (Path(scratch, name) for name in ("photos", "task", "result"))
        folder.mkdir()
        for path in paths:
            (folder / path.name).symlink_to(path.resolve())
        task_file.write_text(json.dumps(task.to_json()))
        command = [*ours(folder, f"--task={task_file}"), result]
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        peak_mb = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        return json.loads(result.read_text())["seconds"], usage.ru_utime + usage.ru_stime, peak_mb


def warm_runs(photos: list[Photo], task: TaskSpec, cache: FolderCache) -> str:
    index, picks = VisualIndex(cache), list[str]()

    def run(count: int, task: TaskSpec, index: VisualIndex) -> float:
        given = [replace(each, record=replace(each.record)) for each in photos[:count]]
        verdicts = run_prefilter(given, task)
        viewpoints = run_viewpoints(given, task, verdicts)
        started = perf_counter()
        picks[:] = run_visual(given, task, verdicts, viewpoints, index, previous=picks[:]).picks
        return perf_counter() - started

    total = len(photos)
    run(total - ARRIVALS, task, index)
    before = set(picks)
    arrivals = [run(count + 1, task, index) for count in range(total - ARRIVALS, total)]
    changed = len(set(picks) - before)
    budgets = [run(total, replace(task, budget=budget), index) for budget in (4, 12, 20, 30, 50)]
    restart = run(total, task, VisualIndex(cache))
    return (
        f"| {total:,} | {median(arrivals):.2f} | {max(arrivals):.2f} | {changed} "
        f"| {median(budgets):.2f} | {restart:.2f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="The default method at scale.")
    parser.add_argument("--photos", type=int, default=5000, help="0 skips the cold runs")
    parser.add_argument("--warm", type=int, nargs="*", default=[2000, 10_000])
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--folder", type=Path, help="keep the crowd and its cache here")
    args = parser.parse_args()
    count = max([args.photos, *args.warm])
    crowd = simulate_crowd(count, args.seed, size=SIZE)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.folder or Path(scratch)) / f"crowd-{count}-{args.seed}"
        if not folder.exists():
            crowd.save(folder)
        paths = [folder / shot.name for shot in crowd.shots]
        if args.photos:
            print("| Photos | Engine, s | CPU, s | Peak memory, MB |\n|---|---|---|---|")
            runs = {n: cold_run(paths[:n], crowd.task) for n in (args.photos // 10, args.photos)}
            for photos, (seconds, cpu, peak_mb) in runs.items():
                print(f"| {photos:,} | {seconds:.1f} | {cpu:.1f} | {peak_mb:.0f} |")
            small, large = runs.values()
            print(f"\n10 times the photos take {large[0] / small[0]:.1f} times as long.\n")
        if args.warm:
            print("Stage III on a warm index, in seconds.\n")
            changed = f"Picks changed by {ARRIVALS}"
            print(f"| Photos | A new photo | Slowest | {changed} | A new budget | A new worker |")
            print("|---" * 6 + "|")
            everything = load_folder(folder)
            for size in args.warm:
                cache = FolderCache(folder.with_name(f"{folder.name}-cache-{size}"))
                print(warm_runs(everything[:size], crowd.task, cache), flush=True)


if __name__ == "__main__":
    main()
