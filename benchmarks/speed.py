"""`triselect select --no-cache` against the DINOv2 peer, full-size SIFT and plain decoding.

python -m benchmarks.speed CROWDBENCH PHOTOS [--peer-python PATH] [--repeats 3] [--skip-sift]

The peer needs a Python with torch, transformers, scikit-learn and Pillow. Contenders take turns,
and each one's best time counts. Engine time leaves out imports, and the peer's model loading.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path
from time import perf_counter

import cv2
from PIL import Image

from benchmarks.crowd_cases import add_case_arguments, made_case, peer_command

Times = tuple[float, float]  # Seconds for the whole process, and for the engine.
Command = list[str | Path]

DRONE_BUDGET = "--budget=4"


def timed(command: Command) -> Times:
    """Runs a command that takes the path of its JSON result last."""
    with tempfile.TemporaryDirectory() as scratch:
        result = Path(scratch, "result.json")
        started = perf_counter()
        subprocess.run([*command, result], check=True, capture_output=True)
        return perf_counter() - started, json.loads(result.read_text())["seconds"]


def ours(folder: Path, *options: str) -> Command:
    program = Path(sys.executable).with_name("triselect")
    return [program, "select", folder, "--no-cache", *options, "--json"]


def race(name: str, args: argparse.Namespace, folder: Path, *options: str) -> None:
    peer = peer_command(args, folder, *options)
    rounds = [(*timed(ours(folder, *options)), *timed(peer)) for _ in range(args.repeats)]
    whole, engine, peer_whole, peer_engine = map(min, zip(*rounds, strict=True))
    print(
        f"| {name} | {whole:.2f} | {peer_whole:.2f} | {peer_whole / whole:.1f}× "
        f"| {engine:.2f} | {peer_engine:.2f} | {peer_engine / engine:.1f}× |",
        flush=True,
    )


def decoding_seconds(paths: list[Path]) -> float:
    def decode(path: Path) -> None:
        with Image.open(path) as image:
            image.draft("RGB", (image.width // 8, image.height // 8))
            image.load()

    started = perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        list(threads.map(decode, paths))
    return perf_counter() - started


def full_size_sift_seconds(paths: list[Path]) -> float:
    started = perf_counter()
    sift, matcher = cv2.SIFT.create(), cv2.FlannBasedMatcher({"algorithm": 1, "trees": 4})
    found = [sift.detectAndCompute(cv2.imread(path, cv2.IMREAD_GRAYSCALE), None) for path in paths]
    for (_, first), (_, second) in combinations(found, 2):
        matcher.knnMatch(first, second, 2)
    return perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description="The speed of the default method.")
    add_case_arguments(parser)
    parser.add_argument("--peer-python", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--skip-sift", action="store_true", help="it takes minutes, and 2 GB")
    args = parser.parse_args()
    drone = args.photos / "drone-originals"
    if args.peer_python:
        print("| Photos | Process, s | Peer's | Faster | Engine, s | Peer's | Faster |")
        print("|---" * 7 + "|")
        for scene in ("castle", "temple", "lewis"):
            with made_case(args, scene, 0) as case:
                race(
                    f"{scene} crowd",
                    args,
                    case.folder / "photos",
                    f"--task={case.folder}/task.json",
                )
        race(drone.name, args, drone, DRONE_BUDGET)
    else:
        print("The peer was not timed: give --peer-python.")

    paths = sorted(each for each in drone.iterdir() if each.suffix.lower() == ".jpg")
    rounds = [
        (timed(ours(drone, DRONE_BUDGET))[1], decoding_seconds(paths)) for _ in range(args.repeats)
    ]
    engine, decoding = map(min, zip(*rounds, strict=True))
    print(f"\nOn {drone.name} the engine takes {engine:.3f} s.")
    print(f"That is {engine / decoding:.1f} times decoding at 1/8 on every core, {decoding:.3f} s.")
    if not args.skip_sift:
        sift = full_size_sift_seconds(paths)
        print(f"Full-size SIFT with FLANN takes {sift:.0f} s, {sift / engine:.0f} times as long.")


if __name__ == "__main__":
    main()
