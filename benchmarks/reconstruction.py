"""Whether the 3D purpose's picks build into one model, how fast, and whether gaps are found.

python -m benchmarks.reconstruction CROWDBENCH PHOTOS [--parts builds gaps speed] [--seed N]
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from benchmarks import colmap
from benchmarks.crowd_cases import Case, add_case_arguments, made_case
from selection import geo
from selection.cache import FolderCache
from selection.pipeline import select
from selection.task import Purpose

SCENES = ["castle", "temple", "gate", "lewis"]
ARC_DEG = 60


def modelled(folder: Path, task: dict[str, object] | None = None) -> tuple[int, int, int, float]:
    """Photos, picks, picks in the largest model, and the whole command's seconds with no cache."""
    with tempfile.TemporaryDirectory() as scratch:
        task_file = Path(scratch, "task.json")
        task_file.write_text(json.dumps(task or {}))
        command = [
            Path(sys.executable).with_name("triselect"),
            "model",
            folder,
            "--task",
            task_file,
        ]
        started = perf_counter()
        done = subprocess.run(
            [*command, "--out", Path(scratch, "out"), "--json"],
            capture_output=True,
            env=os.environ | {"XDG_CACHE_HOME": scratch},
        )
        seconds, result = perf_counter() - started, json.loads(done.stdout)
    largest = max(map(len, result["models"]), default=0)
    return len(result["photos"]), len(result["selected"]), largest, seconds


def without_budget(case: Case) -> dict[str, object]:
    return replace(case.task, budget=None).to_json()


def builds(args: argparse.Namespace) -> None:
    def row(name: str, photos: int, picks: int, largest: int, seconds: float) -> None:
        print(f"| {name} | {photos} | {picks} | {largest} | {seconds:.0f} |", flush=True)

    print("| Set | Photos | Picks | In one model | Seconds |\n|---|---|---|---|---|")
    for scene in args.scenes:
        row(scene, *modelled(args.photos / "scenes" / scene))
        with made_case(args, scene, args.seed, "--rigid") as case:
            row(f"{scene}, crowd", *modelled(case.folder / "photos", without_budget(case)))
    for crowd in args.crowds:
        row(crowd, *modelled(args.photos / "crowds" / crowd))


def speed(args: argparse.Namespace) -> None:
    print("| Crowd | Clock | `triselect model` | COLMAP on all | Share |")
    print("|---" * 5 + "|")
    for scene in args.timed:
        with made_case(args, scene, args.seed, "--rigid") as case:
            start = clocks()
            modelled(case.folder / "photos", without_budget(case))
            middle = clocks()
            colmap.largest_model(case.folder / "photos")
            end = clocks()
        for clock in start:
            ours_s, all_s = middle[clock] - start[clock], end[clock] - middle[clock]
            cells = f"{ours_s:.0f} s | {all_s:.0f} s | {ours_s / all_s:.3f}"
            print(f"| {scene} | {clock} | {cells} |", flush=True)


def clocks() -> dict[str, float]:
    return {"wall": perf_counter(), "CPU": sum(os.times()[:4])}


def gaps(args: argparse.Namespace) -> None:
    """An arc counts when views are taken out of it and others are left on both sides."""
    print("| Crowd | Gaps with none removed | Arcs removed | Found there |\n|---|---|---|---|")
    for scene in args.scenes:
        with (
            made_case(args, scene, args.seed, "--rigid") as case,
            tempfile.TemporaryDirectory() as scratch,
        ):
            views = json.loads((args.photos / "scenes" / scene / "scene.json").read_text())["views"]
            at = {e["file"]: math.degrees(math.atan2(e["east_m"], e["north_m"])) for e in views}
            truth = json.loads((case.folder / "truth.json").read_text())["photos"]
            bearings = {name: at[each["view"]] for name, each in truth.items()}
            arcs = [each for each in range(0, 360, 30) if is_inner(each, list(at.values()))]
            cache = FolderCache(Path(scratch))
            found = 0
            for arc in arcs:
                kept = {name for name in truth if geo.turn_deg(bearings[name], arc) >= ARC_DEG / 2}
                spots = gap_bearings(case, kept, cache)
                found += any(geo.turn_deg(spot, arc) <= ARC_DEG / 2 for spot in spots)
            false = len(gap_bearings(case, set(bearings), cache))
        print(f"| {scene} | {false} | {len(arcs)} | {found} |", flush=True)


def is_inner(arc_deg: float, bearings_deg: Sequence[float]) -> bool:
    turns = [(each - arc_deg + 180) % 360 - 180 for each in bearings_deg]
    steps = {round(turn / ARC_DEG) for turn in turns}
    return {-1, 0, 1} <= steps


def gap_bearings(case: Case, kept: set[str], cache: FolderCache) -> list[float]:
    task = replace(case.task, purpose=Purpose.MODEL_3D, budget=None)
    structure = select(
        [each for each in case.photos() if each.id in kept], task, cache=cache
    ).structure
    placed = [gap for gap in (structure.gaps if structure else ()) if gap.lat is not None]
    return [geo.bearing_and_distance(task.target, (gap.lat, gap.lon))[0] for gap in placed]


def main() -> None:
    parts = {part.__name__: part for part in (builds, gaps, speed)}
    parser = argparse.ArgumentParser(description="The 3D purpose, by COLMAP.")
    add_case_arguments(parser)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--scenes", nargs="*", default=SCENES)
    parser.add_argument(
        "--timed", nargs="*", default=["temple"], help="COLMAP takes up to 25 CPU-minutes on each"
    )
    parser.add_argument("--crowds", nargs="*", default=["radcliffe", "hertford", "taj"])
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for name in args.parts:
        parts[name](args)
        print()


if __name__ == "__main__":
    main()
