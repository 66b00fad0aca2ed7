"""Whether damage is found and outlined, and light, season and passers-by are not.

python -m benchmarks.changes CROWDBENCH PHOTOS [--seeds 0]
"""

import argparse
import json
import runpy
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageOps
from shapely import Point, Polygon

from benchmarks.crowd_cases import add_case_arguments
from selection.folder import load_folder
from selection.pipeline import select
from selection.task import TaskSpec

SCENES = ("temple", "castle", "gate")
SERIES = ("circle", "beach")
Flaw = Callable[[Image.Image, np.random.Generator], Image.Image]


def razed(image: Image.Image, rng: np.random.Generator, *, width: float) -> Image.Image:
    """Simulated: sky and a heap of rubble where the middle of the frame was, up to its top."""
    image, size = image.copy(), np.array(image.size)
    left, right, pen = 0.5 - width / 2, 0.5 + width / 2, ImageDraw.Draw(image)
    box = (size * [(left, 0), (right, 0.6)]).round().astype(int)
    layers = (rng.normal(0, 60 / cells**0.5, (cells, cells)) for cells in (4, 9, 20, 45))
    clouds = sum(
        cv2.resize(each, (box[1] - box[0]).tolist(), interpolation=cv2.INTER_CUBIC)
        for each in layers
    )
    shades = Image.fromarray(np.clip(128 + 2 * np.asarray(clouds), 0, 255).astype(np.uint8))
    image.paste(ImageOps.colorize(shades, "#6f9bd1", "#f4f5f7"), tuple(box[0].tolist()))
    pen.rectangle([*(size * (left, 0.6)), *(size * (right, 0.82))], (92, 84, 76))
    for _ in range(400):
        stone = rng.uniform((left, 0.58), (right, 0.82)) + rng.normal(0, 0.012, (5, 2))
        pen.polygon((size * stone).ravel().tolist(), (int(rng.uniform(60, 190)),) * 3)
    return image


def ruin_case(
    pitfalls: dict[str, Any], scene: Path, folder: Path, seed: int, flaw: Flaw
) -> list[str]:
    """As the `damage` pitfall: every view twice, then three photos of the ruin. Their names."""
    rng = np.random.default_rng(seed)
    views = json.loads((scene / "scene.json").read_text())["views"]
    pictures = {each["file"]: Image.open(scene / each["file"]).convert("RGB") for each in views}
    chosen = views[rng.integers(len(views))]
    with pitfalls["Case"](folder, rng) as case:
        for view in views + views:
            case.add(pictures[view["file"]], view)
        ruin = flaw(pictures[chosen["file"]], rng)
        return [case.add(ruin, chosen, day=1) for _ in range(3)]


def judged(folder: Path, ruins: list[str]) -> str:
    task = TaskSpec.from_json(json.loads((folder / "task.json").read_text()))
    changes = select(load_folder(folder / "photos"), task).changes
    outlines = [Polygon(e) for name in ruins if name in changes for e in changes[name].outlines]
    is_outlined = any(each.contains(Point(0.5, 0.5)) for each in outlines)
    cells = ["yes" if each else "NO" for each in (outlines, is_outlined)]
    return " | ".join([*cells, str(len(changes.keys() - ruins))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_case_arguments(parser)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    args = parser.parse_args()
    print("| Series | Photos | Flagged as changed |\n|---|---|---|")
    for name in SERIES:
        folder = args.photos / "crowds" / name
        photos = load_folder(folder, table=folder / "dates.csv")
        task = TaskSpec.from_json({"purpose": "time-series", "period": "day"})
        print(f"| {name} | {len(photos)} | {len(select(photos, task).changes)} |", flush=True)

    sys.path.append(str(args.crowdbench))  # Its scripts import each other.
    pitfalls = runpy.run_path(args.crowdbench / "pitfalls.py")
    flaws: dict[str, Flaw] = {"damage": pitfalls["collapsed"], "razed": partial(razed, width=0.5)}
    print(
        "\n| Scene | Seed | Simulated | Found | Outlined | Other photos flagged |\n"
        + "|---" * 6
        + "|"
    )
    for scene, seed, kind in product(SCENES, args.seeds, flaws):
        with tempfile.TemporaryDirectory() as scratch:
            ruins = ruin_case(
                pitfalls, args.photos / "scenes" / scene, Path(scratch), seed, flaws[kind]
            )
            print(f"| {scene} | {seed} | {kind} | {judged(Path(scratch), ruins)} |", flush=True)


if __name__ == "__main__":
    main()
