"""What a comparison adds to the report: a table of scores, and charts in a box of 360 by 200."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

LEFT, RIGHT, TOP, BOTTOM = 50, 340, 20, 170
MOST_X_LABELS = 8
LABEL_HEIGHT = 10


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    lines: Mapping[str, Sequence[tuple[float, float, float]]]  # Each point's x, y and value.
    x_labels: Sequence[tuple[float, str]]
    y_labels: Sequence[tuple[float, str]]
    number_ys: Mapping[str, float]  # Where each line's number goes, beside its end.


@dataclass(frozen=True, slots=True)
class Scores:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    charts: Sequence[Chart]


def line_chart(title: str, lines: Mapping[str, Mapping[float, float]]) -> Chart:
    xs = sorted({x for line in lines.values() for x in line})
    top = max(1, *(y for line in lines.values() for y in line.values()))
    top = 2 * math.ceil(top / 2) if top >= 2 else math.ceil(top * 5) / 5  # For round labels.

    def across(x: float) -> float:
        return round(float(np.interp(x, (xs[0], xs[-1]), (LEFT, RIGHT))), 1)

    def down(y: float) -> float:
        return round(float(np.interp(y, (0, top), (BOTTOM, TOP))), 1)

    return Chart(
        title,
        {
            name: [(across(x), down(y), y) for x, y in sorted(line.items())]
            for name, line in lines.items()
        },
        [(across(x), f"{x:g}") for x in xs[:: -(-len(xs) // MOST_X_LABELS)]],
        [(down(y), f"{y:.3g}") for y in (0, top / 2, top)],
        _apart({name: down(line[max(line)]) for name, line in lines.items()}),
    )


def _apart(ys: Mapping[str, float]) -> dict[str, float]:
    """Lines often end together, and their numbers would hide each other."""
    names = sorted(ys, key=ys.__getitem__)
    gap = min(LABEL_HEIGHT, (BOTTOM - TOP) / len(names))
    steps = gap * np.arange(len(names))
    pushed_down = np.maximum.accumulate([ys[name] for name in names] - steps)
    spread = np.minimum(pushed_down, BOTTOM - steps[-1]) + steps
    return dict(zip(names, spread.round(1).tolist(), strict=True))
