"""Writes probe.npz: `python -m selection.visual.train_probe FOLDER... [--test FOLDER...]`.

The probe is a logistic regression that says of each patch token whether it shows the scene, a
person, or something just before the lens. People are model-labelled, by `labeller`, and what
covers the lens is simulated. A new probe needs a new `cache.VERSION`.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report

from selection.arrays import Floats, Indices, Pixels
from selection.visual.labeller import detected_people
from selection.visual.look import PATCH_DIMENSIONS, PATCHES, PROBE_PATH, Patch, small_copy, tokens

SIDE_PX = 352  # Every example is drawn on a square of this size.
UNSURE = 255
SKIN_TONES = ((235, 190, 165), (205, 140, 110), (190, 70, 50), (140, 85, 60), (75, 45, 35))

Example = tuple[Pixels, Pixels]  # A picture, and a `Patch` or UNSURE for each of its pixels.


def labelled(paths: Sequence[Path]) -> Iterator[tuple[Example, Floats]]:
    """Each photo, with its people's boxes as (n, 4) left, top, right and bottom."""
    for image, fractions, chances in detected_people(paths, 640):
        boxes = fractions * SIDE_PX
        centres, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]
        labels = np.full((SIDE_PX, SIDE_PX), Patch.SCENE, np.uint8)
        for left, top, right, bottom in boxes[chances > 0.3].astype(int):
            labels[top:bottom, left:right] = UNSURE
        # A box's corners are mostly background, so only its middle is taught as a person.
        for centre, size in zip(centres[chances > 0.9], sizes[chances > 0.9], strict=True):
            oval = centre.tolist(), (size * (0.65, 0.95)).tolist(), 0
            cv2.ellipse(labels, oval, (Patch.PERSON,), -1)
        yield (np.asarray(image.resize((SIDE_PX, SIDE_PX))), labels), boxes[chances > 0.9]


def cropped(example: Example, centre: Floats, side_px: float) -> Example:
    left, top = np.clip(centre - side_px / 2, 0, SIDE_PX - side_px).astype(int)
    part = np.s_[top : top + int(side_px), left : left + int(side_px)]
    picture, labels = example
    return (
        np.asarray(Image.fromarray(picture[part]).resize((SIDE_PX, SIDE_PX))),
        np.asarray(Image.fromarray(labels[part]).resize((SIDE_PX,) * 2, Image.Resampling.NEAREST)),
    )


def covered(example: Example, rng: np.random.Generator) -> Example:
    """A rounded shape far out of focus, which reaches in from outside the frame."""
    turn = rng.uniform(0, 2 * np.pi)
    outwards = np.array([np.cos(turn), np.sin(turn)])
    width = rng.choice([rng.uniform(0.3, 0.8), rng.uniform(0.8, 2.5)])
    tip = 0.5 + outwards * (width / 2 + rng.uniform(-0.45, 0.3))
    ends = (np.array([tip, tip + 2 * outwards]) * SIDE_PX).astype(int).tolist()
    shape = np.zeros((SIDE_PX, SIDE_PX), np.float32)
    cv2.line(shape, ends[0], ends[1], (1,), int(width * SIDE_PX))
    opacity = cv2.GaussianBlur(shape, (0, 0), rng.uniform(0.012, 0.07) * SIDE_PX)
    is_skin = rng.random() < 0.65
    colour = rng.choice(SKIN_TONES) * rng.uniform(0.4, 1.1) if is_skin else rng.uniform(5, 110, 3)
    cells = int(rng.integers(2, 6))
    light = cv2.resize(rng.uniform(0.65, 1.2, (cells, cells)), shape.shape, None, 0, 0, 2)
    thing = light[..., None] * colour + rng.normal(0, rng.uniform(0, 3), (*shape.shape, 3))
    picture, labels = example
    mixed = picture + opacity[..., None] * (thing - picture)
    labels = np.select([opacity > 0.7, opacity > 0.2], [Patch.COVER, UNSURE], labels)
    return mixed.clip(0, 255).astype(np.uint8), labels.astype(np.uint8)


def variations(example: Example, boxes: Floats, rng: np.random.Generator) -> Iterator[Example]:
    picture, labels = example
    yield example
    yield covered(example, rng)
    # Sky, darkness and shake are as smooth as a finger, and must not be taken for one.
    yield cropped(example, rng.uniform(0, SIDE_PX, 2) * (1, 0.4), rng.uniform(0.4, 0.7) * SIDE_PX)
    darker = 255 * (picture / 255) ** rng.uniform(1, 3) * rng.uniform(0.5, 1)
    yield cv2.blur(darker, rng.integers(1, 7, 2).tolist()).astype(np.uint8), labels
    # Few photos have someone close to the camera, so the largest people are brought closer.
    for left, top, right, bottom in boxes[np.argsort(boxes[:, 1] - boxes[:, 3])[:2]]:
        if (height := bottom - top) > SIDE_PX / 5:
            head = np.array([(left + right) / 2, top + height / 5])
            for zoom in (0.6, 1.2):
                yield cropped(example, head, min(zoom * height, SIDE_PX))


def patches(folders: Sequence[Path]) -> tuple[Floats, Indices]:
    rng = np.random.default_rng(0)
    paths = sorted(path for folder in folders for path in folder.rglob("*.jpg"))
    found, kinds = [], []
    for example, boxes in labelled(paths):
        for picture, labels in variations(example, boxes, rng):
            shares = [
                (labels == kind).reshape(PATCHES, -1, PATCHES, SIDE_PX // PATCHES).mean((1, 3))
                for kind in Patch
            ]
            sure = np.max(shares, 0).ravel() > 0.6
            found.append(tokens(small_copy(picture))[1:][sure])
            kinds.append(np.argmax(shares, 0).ravel()[sure])
    return np.vstack(found), np.concatenate(kinds)


def main() -> None:
    parser = argparse.ArgumentParser(description="Fits the probe on DINOv2's patch tokens.")
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--test", type=Path, nargs="*", help="folders to report on, not learn from")
    options = parser.parse_args()
    found, kinds = patches(options.folders)
    probe = LogisticRegression(C=0.003, max_iter=300).fit(found, kinds)
    pca = PCA(PATCH_DIMENSIONS, random_state=0).fit(found[kinds == Patch.SCENE])
    arrays = {"weights": probe.coef_.T, "biases": probe.intercept_}
    arrays |= {"axes": pca.components_.T, "mean": pca.mean_}
    np.savez(PROBE_PATH, **{name: each.astype(np.float32) for name, each in arrays.items()})
    if options.test:
        found, kinds = patches(options.test)
        names = [kind.name for kind in Patch]
        print(classification_report(kinds, probe.predict(found), target_names=names))


if __name__ == "__main__":
    main()
