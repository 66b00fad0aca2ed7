"""Writes people.npz: `python -m selection.visual.train_people LABELS.json FOLDER...`.

The classifier has one hidden layer, and says of each patch token whether it shows a person. The
photos are model-labelled. LABELS.json keeps the labels, and only a photo that it lacks needs torch.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from enum import IntEnum
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from sklearn.neural_network import MLPClassifier

from selection.arrays import Floats, Indices, Pixels
from selection.visual.labeller import detected_people
from selection.visual.look import PATCHES, tokens_of
from selection.visual.model import SIDE_PX
from selection.visual.people import CLASSIFIER_PATH

LABELLING_SIDE_PX = 900
SURE, POSSIBLE = 0.9, 0.3  # The labeller's chances.
RANDOM_TILES = 10
PATTERNS = 250
MIN_PERSON_PX = 22
SCENE_SHARE = 0.35  # Most patches are scenery, and a sample of them is enough.
WEIGHTS = (1, 0.3, 1.5)  # By `Part`. A missed head matters more than a missed sleeve.
PENALTY, ROUNDS = 0.3, 5


class Part(IntEnum):
    SCENE = 0
    BODY = 1
    HEAD = 2
    UNSURE = 3


def labels_of(paths: Sequence[Path], store: Path) -> list[Floats]:
    """For each photo, (n, 5): a box's left, top, right and bottom as fractions, and its chance."""
    known = json.loads(store.read_text()) if store.exists() else {}
    names = {path: f"{path.parent.name}/{path.name}" for path in paths}
    if new := [path for path in paths if names[path] not in known]:
        for path, (_, boxes, chances) in zip(
            new, detected_people(new, LABELLING_SIDE_PX), strict=True
        ):
            found = np.column_stack([boxes, chances])[chances > POSSIBLE]
            known[names[path]] = found.astype(float).round(3).tolist()
        store.write_text(json.dumps(known))
    return [np.reshape(known[names[path]], (-1, 5)) for path in paths]


def squares(size: Floats, people: Floats, rng: np.random.Generator) -> Iterator[Floats]:
    """Parts of a photo to learn from: anywhere, and round each person from close to far."""

    def square(centre: Floats, shortest_px: float, longest_px: float) -> Floats:
        side = min(np.exp(rng.uniform(np.log(shortest_px), np.log(longest_px))), *size)
        corner = np.clip(centre - side * rng.uniform(0.1, 0.9, 2), 0, size - side)
        return np.array([*corner, *np.minimum(corner + side, size)])

    for _ in range(RANDOM_TILES):
        yield square(rng.uniform(0, size), 60, 600)
    for left, top, right, bottom in people:
        if (height := bottom - top) >= MIN_PERSON_PX:
            head = np.array([(left + right) / 2, top + height / 6])
            for _ in range(min(16, int(height / 12))):
                yield square(head, max(60, height / 4), min(6 * height, 900))


def worsened(tile: Image.Image, rng: np.random.Generator) -> Pixels:
    """Half stay as they are. The rest are grey, soft, dark or noisy."""
    if rng.random() < 0.5:
        return np.asarray(tile)
    if rng.random() < 0.25:
        tile = tile.convert("L").convert("RGB")
    tile = tile.filter(ImageFilter.GaussianBlur(float(rng.choice([0, 0, 0.8, 1.6]))))
    levels = (np.asarray(tile) / 255) ** rng.uniform(0.6, 2.2) * rng.uniform(0.4, 1)
    levels = 255 * levels * rng.uniform(0.85, 1.15, 3)
    noise = rng.normal(0, rng.uniform(0, 5), levels.shape)
    return np.asarray((levels + noise).clip(0, 255), np.uint8)


def patch_labels(boxes: Floats, chances: Floats) -> Indices:
    """A `Part` for each of a tile's patches."""
    heads, bodies, wholes = np.zeros((3, SIDE_PX, SIDE_PX), np.float32)
    for box, chance in zip(boxes, chances, strict=True):
        left, top, right, bottom = box.round().astype(int).tolist()
        cv2.rectangle(wholes, (left, top), (right, bottom), (1,), -1)
        if chance > SURE:  # A box's corners are mostly background.
            centre, size = (box[:2] + box[2:]) / 2, (box[2:] - box[:2]) * (0.7, 1)
            cv2.ellipse(bodies, (centre.tolist(), size.tolist(), 0), (1,), -1)
            inset, chin = (right - left) // 4, top + (bottom - top) // 5
            cv2.rectangle(heads, (left + inset, top), (right - inset, chin), (1,), -1)
    head, body, whole = (
        each.reshape(PATCHES, -1, PATCHES, SIDE_PX // PATCHES).mean((1, 3)).ravel()
        for each in (heads, bodies, wholes)
    )
    parts = [Part.HEAD, Part.BODY, Part.SCENE]
    return np.select([head > 0.3, body > 0.5, whole < 0.15], parts, Part.UNSURE)


def examples(path: Path, labels: Floats, rng: np.random.Generator) -> tuple[Floats, Indices]:
    image = Image.open(path).convert("RGB")
    boxes, chances = labels[:, :4] * (image.size * 2), labels[:, 4]
    found, answers = [], []
    for square in squares(np.array(image.size, float), boxes[chances > SURE], rng):
        tile = worsened(image.resize((SIDE_PX, SIDE_PX), box=tuple(square)), rng)
        in_tile = (boxes - np.tile(square[:2], 2)) * SIDE_PX / (square[2] - square[0])
        parts = patch_labels(in_tile, chances)
        # What is right beside a person is the hardest to tell from one, so all of that is kept.
        share = SCENE_SHARE if (parts == Part.SCENE).all() else 1
        kept = (parts != Part.UNSURE) & (rng.random(len(parts)) < share)
        found.append(tokens_of(tile)[1:][kept])
        answers.append(parts[kept])
    return np.vstack(found), np.concatenate(answers)


def pattern(rng: np.random.Generator) -> tuple[Floats, Indices]:
    """Simulated shapes in loud colours. Photos have few that are not somebody's clothes."""
    tile = Image.new("RGB", (2 * SIDE_PX, 2 * SIDE_PX), tuple(rng.integers(0, 256, 3)))
    reach_px = rng.uniform(15, 150)
    for _ in range(int(rng.uniform(1e3, 6e3) / reach_px)):
        corners = rng.uniform(0, tile.width, 2) + rng.uniform(-reach_px, reach_px, (4, 2))
        ImageDraw.Draw(tile).polygon(corners.ravel().tolist(), tuple(rng.integers(0, 256, 3)))
    found = tokens_of(worsened(tile.reduce(2), rng))[1::2]
    return found, np.full(len(found), Part.SCENE)


def fitted(found: Floats, parts: Indices) -> dict[str, Floats]:
    network = MLPClassifier((64,), alpha=PENALTY, batch_size=512, random_state=0)
    for _ in range(ROUNDS):
        network.partial_fit(found, parts != Part.SCENE, np.take(WEIGHTS, parts), [False, True])
    (hidden, output), (hidden_biases, output_bias) = network.coefs_, network.intercepts_
    return {
        "hidden": hidden,
        "hidden_biases": hidden_biases,
        "output": output,
        "output_bias": output_bias,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Fits the classifier that finds people.")
    parser.add_argument("labels", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    options = parser.parse_args()
    paths = sorted(path for folder in options.folders for path in folder.glob("*.jpg"))
    labelled = zip(paths, labels_of(paths, options.labels), strict=True)
    rng = np.random.default_rng(0)
    lessons = [examples(*each, rng) for each in labelled] + [pattern(rng) for _ in range(PATTERNS)]
    found, answers = zip(*lessons, strict=True)
    np.savez(CLASSIFIER_PATH, allow_pickle=False, **fitted(np.vstack(found), np.hstack(answers)))


if __name__ == "__main__":
    main()
