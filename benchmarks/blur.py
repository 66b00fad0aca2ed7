"""How many heads are blurred, and how much else stays, in photos left out of training.

python -m benchmarks.blur SHARED

The people in people.json are model-labelled, by facebook/detr-resnet-50, which gives boxes and no
heads. A head is taken to be the top sixth of a box and the middle half of its width. That holds
background too when someone leans, so the table counts at two levels of detail lost.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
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
CLOSE_PX = 640
SHEET_CELL_PX, SHEET_COLUMNS = 900, 5


def detail(image: Image.Image) -> np.ndarray:
    gray = cv2.GaussianBlur(np.asarray(image.convert("L"), np.float32), (0, 0), 1)
    return np.abs(cv2.Laplacian(gray, cv2.CV_32F))


@dataclass
class Case:
    image: Image.Image
    boxes: np.ndarray  # Anyone who may be there, in pixels.
    people: np.ndarray  # Those who surely are, and are tall enough.

    @cached_property
    def details(self) -> tuple[np.ndarray, np.ndarray]:
        return detail(self.image), detail(blurred(self.image, find_people(self.image)))

    def heads_left(self) -> Iterator[float]:
        before, after = self.details
        for left, top, right, bottom in self.people:
            quarter = (right - left) // 4
            head = np.s_[top : top + (bottom - top) // 6, left + quarter : right - quarter]
            yield after[head].sum() / before[head].sum()

    def close_heads_left(self) -> Iterator[float]:
        """Head and shoulders, enlarged to fill a frame, and measured at their own size again."""
        for left, top, right, bottom in self.people:
            if bottom - top >= CLOSE_FROM_PX:
                width, height = right - left, min(right - left, (bottom - top) // 2)
                part = self.image.crop((left, top, right, top + height))
                close = part.resize((CLOSE_PX, CLOSE_PX * height // width))
                copy = blurred(close, find_people(close)).resize(part.size)
                middle = np.s_[height // 8 : height * 5 // 8, width // 3 : width * 2 // 3]
                yield detail(copy)[middle].sum() / detail(part)[middle].sum()

    def other_detail(self) -> tuple[float, float]:
        """Outside every box: what is left, and what there was."""
        before, after = self.details
        other = np.ones(before.shape, bool)
        for left, top, right, bottom in self.boxes:
            other[top:bottom, left:right] = False
        return np.minimum(after, before)[other].sum(), before[other].sum()


def case_of(path: Path, labels: np.ndarray) -> Case:
    image = Image.open(path).convert("RGB")
    boxes = (labels[:, :4] * (image.size * 2)).round().astype(int)
    is_tall = boxes[:, 3] - boxes[:, 1] >= MIN_HEIGHT_PX
    return Case(image, boxes, boxes[(labels[:, 4] > SURE) & is_tall])


def on_one_sheet(cases: list[Case]) -> Case:
    """As large as a phone's photo, so that the same people are small in the frame."""
    cases = [each for each in cases if max(each.image.size) <= SHEET_CELL_PX]
    rows = -(-len(cases) // SHEET_COLUMNS)
    sheet = Image.new("RGB", (SHEET_COLUMNS * SHEET_CELL_PX, rows * SHEET_CELL_PX))
    boxes, people = [], []
    for number, each in enumerate(cases):
        top, left = (SHEET_CELL_PX * place for place in divmod(number, SHEET_COLUMNS))
        sheet.paste(each.image, (left, top))
        boxes.append(each.boxes + (left, top) * 2)
        people.append(each.people + (left, top) * 2)
    return Case(sheet, np.vstack(boxes), np.vstack(people))


def report(name: str, heads_left: list[float], cases: list[Case]) -> None:
    half, most = ((np.array(heads_left) < limit).sum() for limit in (0.5, 0.25))
    others = np.sum([each.other_detail() for each in cases], axis=0)
    kept = f"{others[0] / others[1]:.1%}" if cases else ""
    print(f"| {name} | {len(heads_left)} | {half} | {most} | {kept} |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Blurring, on photos left out of training.")
    parser.add_argument("shared", type=Path)
    photos = parser.parse_args().shared / "photos"
    paths = sorted(path for folder in LEFT_OUT for path in (photos / folder).glob("*.jpg"))
    cases = list(map(case_of, paths, labels_of(paths, LABELS)))
    started = time.process_time()
    heads = [left for each in cases for left in each.heads_left()]
    print(f"{(time.process_time() - started) / len(cases):.2f} CPU-seconds a photo\n")
    peopled = [each for each in cases if len(each.people)]
    print("| Photos | Heads | Lost half their detail | Lost three quarters | Other detail kept |")
    print("|---" * 5 + "|")
    report(f"All {len(cases)}", heads, cases)
    report(f"The {len(peopled)} with people", heads, peopled)
    report("Close crops", [left for each in peopled for left in each.close_heads_left()], [])
    sheet = on_one_sheet(peopled)
    report("On one sheet, {} x {}".format(*sheet.image.size), list(sheet.heads_left()), [sheet])


if __name__ == "__main__":
    main()
