"""How many heads are blurred, and how much else stays, in photos left out of training.

python -m benchmarks.blur SHARED

The people in people.json are model-labelled, by facebook/detr-resnet-50. A head is taken to be the
top sixth of a person's box and the middle half of its width. It counts as blurred when less than a
quarter of its fine detail is left. "Close" is a crop of the head and shoulders, enlarged; its
middle must lose half.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from selection.blur import blurred
from selection.visual.people import find_people
from selection.visual.train_people import SURE, labels_of

LEFT_OUT = ("crowds/strangers", "crowds/hertford", "crowds/radcliffe", "stamped", "off-topic")
LABELS = Path(__file__).with_name("people.json")
MIN_HEIGHT_PX = 100
CLOSE_FROM_PX = 180


def detail(image: Image.Image) -> np.ndarray:
    gray = cv2.GaussianBlur(np.asarray(image.convert("L"), np.float32), (0, 0), 1)
    return np.abs(cv2.Laplacian(gray, cv2.CV_32F))


def is_head_blurred(before: np.ndarray, after: np.ndarray, box: np.ndarray) -> bool:
    left, top, right, bottom = box.round().astype(int)
    quarter = (right - left) // 4
    head = np.s_[top : top + (bottom - top) // 6, left + quarter : right - quarter]
    return after[head].sum() < before[head].sum() / 4


def close_ups(image: Image.Image, people: np.ndarray) -> Iterator[bool]:
    for left, top, right, bottom in people[people[:, 3] - people[:, 1] >= CLOSE_FROM_PX]:
        part = image.crop((left, top, right, top + min(right - left, (bottom - top) / 2)))
        part = part.resize((640, 640 * part.height // part.width))
        after = detail(blurred(part, find_people(part)))
        middle = np.s_[part.height // 8 : part.height * 5 // 8, 200:440]
        yield after[middle].sum() < detail(part)[middle].sum() / 2  # It had little to lose.


def main() -> None:
    parser = argparse.ArgumentParser(description="Blurring, on photos left out of training.")
    parser.add_argument("shared", type=Path)
    photos = parser.parse_args().shared / "photos"
    paths = sorted(path for folder in LEFT_OUT for path in (photos / folder).glob("*.jpg"))
    heads, close, kept, seconds = [], [], [], []
    for path, labels in zip(paths, labels_of(paths, LABELS), strict=True):
        image = Image.open(path).convert("RGB")
        started = time.process_time()
        copy = blurred(image, find_people(image))
        seconds.append(time.process_time() - started)
        before, after = detail(image), detail(copy)
        boxes = labels[:, :4] * (image.size * 2)
        people = boxes[(labels[:, 4] > SURE) & (boxes[:, 3] - boxes[:, 1] >= MIN_HEIGHT_PX)]
        heads += [is_head_blurred(before, after, box) for box in people]
        close += close_ups(image, people)
        other = np.ones(before.shape, bool)
        for left, top, right, bottom in boxes.round().astype(int):
            other[top:bottom, left:right] = False
        kept.append((np.minimum(after, before)[other].sum(), before[other].sum(), len(people)))
    every = np.array(kept)
    print(f"{len(paths)} photos, {np.median(seconds):.2f} CPU-seconds each")
    print(f"Heads blurred: {sum(heads)} of {len(heads)}; close: {sum(close)} of {len(close)}")
    for name, rows in (("all photos", every), ("those with people", every[every[:, 2] > 0])):
        print(f"Other detail kept, in {name}: {rows[:, 0].sum() / rows[:, 1].sum():.1%}")


if __name__ == "__main__":
    main()
