"""How many photos of a photo post align, how truly, and how fast beside SIFT.

python -m benchmarks.alignment CROWDS [--seed 0]

The method was tuned on every other photo of `circle`, and on `beach`. Some thresholds were then
set after a look at all of `circle`.
"""

import argparse
import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter, process_time

import cv2
import numpy as np

from selection.alignment import geometry
from selection.alignment.time_lapse import time_lapse
from selection.arrays import Floats
from selection.folder import load_folder
from selection.photos import Photo
from selection.threads import Threads

POSTS = ("circle", "beach")
STRANGERS = 20
MOST_MISS = 0.015
PROBES = np.array([(x, y) for x in (0.25, 0.5, 0.75) for y in (0.25, 0.5, 0.75)])
ONE_THREAD = Threads(1)


def pixels_of(photo: Photo, mode: int = cv2.IMREAD_COLOR) -> np.ndarray:
    with photo.open() as file:
        return np.asarray(cv2.imdecode(np.frombuffer(file.read(), np.uint8), mode))


def size_of(photo: Photo) -> Floats:
    return np.array([photo.record.width_px, photo.record.height_px], float)


def warped(photo: Photo, rng: np.random.Generator) -> tuple[Photo, Floats]:
    """Turned by up to 6°, zoomed by up to 15%, shifted by up to 5%, and tilted."""
    size = size_of(photo)
    turn = cv2.getRotationMatrix2D((size / 2).tolist(), rng.uniform(-6, 6), rng.uniform(0.95, 1.15))
    corners = geometry.CORNERS * size
    landed = geometry.moved(np.vstack([turn, (0, 0, 1)]), corners)
    landed += size * (rng.uniform(-0.05, 0.05, 2) + rng.uniform(-0.02, 0.02, (4, 2)))
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), landed.astype(np.float32))
    moved = cv2.warpPerspective(pixels_of(photo), warp, size.astype(int).tolist())
    return replace(photo, open=partial(io.BytesIO, cv2.imencode(".jpg", moved)[1].tobytes())), warp


def misses(photos: Sequence[Photo], reference: Photo, seed: int) -> list[float]:
    """In a second run, every photo but the reference is warped. How far, in widths of the
    reference, that moves the middle half of each photo's frame, on average."""
    rng = np.random.default_rng(seed)
    copies = [(each, np.eye(3)) if each is reference else warped(each, rng) for each in photos]
    before = time_lapse(photos, ONE_THREAD, reference).homographies
    after = time_lapse([each for each, _ in copies], ONE_THREAD, reference).homographies
    found = []
    for photo, warp in copies:
        if photo is not reference and photo.id in before and photo.id in after:
            points = PROBES * size_of(photo)
            gaps = geometry.misses(
                after[photo.id] @ warp, points, geometry.moved(before[photo.id], points)
            )
            found.append(gaps.mean() / size_of(reference)[0])
    return found


def by_sift(photos: Sequence[Photo], reference: Photo) -> int:
    """How many photos get a homography with 15 inliers, whether right or wrong."""
    sift, matcher = cv2.SIFT.create(4000), cv2.FlannBasedMatcher()
    targets, descriptors = sift.detectAndCompute(pixels_of(reference, cv2.IMREAD_GRAYSCALE), None)
    matcher.add([descriptors])
    count = 1
    for photo in (each for each in photos if each is not reference):
        points, own = sift.detectAndCompute(pixels_of(photo, cv2.IMREAD_GRAYSCALE), None)
        pairs = [a for a, b in matcher.knnMatch(own, k=2) if a.distance < 0.75 * b.distance]
        ends = np.array([(points[each.queryIdx].pt, targets[each.trainIdx].pt) for each in pairs])
        if len(pairs) >= 15:
            count += int(np.sum(cv2.findHomography(ends[:, 0], ends[:, 1], cv2.RANSAC, 3)[1]) >= 15)
    return count


def timed(work: Callable[[], int]) -> tuple[int, float, float]:
    wall, cpu = perf_counter(), process_time()
    return work(), perf_counter() - wall, process_time() - cpu


def measure(name: str, crowds: Path, seed: int) -> None:
    photos = load_folder(crowds / name)
    found = time_lapse(photos, ONE_THREAD)
    print(f"\n### {name}: {len(photos)} photos\n\nLeft out: {', '.join(found.left_out) or 'none'}")
    # Any aligned photo gives the same plane, so the telling references are the others.
    hard = [each for each in photos if each.id in found.left_out]
    chosen = [*hard, found.photos[np.random.default_rng(seed).integers(len(found.photos))]]
    counts = {each.id: len(time_lapse(photos, ONE_THREAD, each).photos) for each in chosen}
    print(f"Aligned: {len(found.photos)}; with other references: {counts}")
    gaps = np.array(misses(photos, found.reference, seed))
    print(
        f"Warped: {(gaps <= MOST_MISS).sum()} of {len(gaps)} land within {MOST_MISS:.1%} of the"
        f" width; median {np.median(gaps):.2%}, worst {gaps.max():.2%}"
    )
    strangers = load_folder(crowds / "strangers")[:STRANGERS]
    mixed = time_lapse([*photos[:12], *strangers], ONE_THREAD, photos[0]).homographies
    print(f"Strangers aligned: {sum(each.id in mixed for each in strangers)} of {len(strangers)}")
    print("\n| On one thread | Aligned | Seconds | CPU seconds |\n|---|---|---|---|")
    ours = timed(lambda: len(time_lapse(photos, ONE_THREAD, found.reference).photos))
    theirs = timed(lambda: by_sift(photos, found.reference))
    for method, (count, wall, cpu) in (("Tri-Select", ours), ("SIFT, 4,000 points", theirs)):
        print(f"| {method} | {count} | {wall:.2f} | {cpu:.2f} |")
    print(f"\n{theirs[2] / ours[2]:.1f} times as fast.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Alignment on real photo posts.")
    parser.add_argument("crowds", type=Path, help="holds circle/, beach/ and strangers/")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for name in POSTS:
        measure(name, args.crowds, args.seed)


if __name__ == "__main__":
    main()
