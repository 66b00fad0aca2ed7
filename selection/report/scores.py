"""What a comparison adds to the report: a table of scores, and charts in a box of 360 by 200."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

LEFT, RIGHT, TOP, BOTTOM = 50, 340, 20, 170
MOST_X_LABELS = 8


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    lines: Mapping[str, Sequence[tuple[float, float, float]]]  # Each point's x, y and value.
    x_labels: Sequence[tuple[float, str]]
    y_labels: Sequence[tuple[float, str]]


@dataclass(frozen=True, slots=True)
class Scores:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    charts: Sequence[Chart]


def line_chart(title: str, lines: Mapping[str, Mapping[float, float]]) -> Chart:
    xs = sorted({x for line in lines.values() for x in line})
    top = max(1, *(y for line in lines.values() for y in line.values()))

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
    )
