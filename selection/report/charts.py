"""The geometry of the report's plots, in a square of `SIDE` units. The template draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from selection import geo
from selection.photos import Photo
from selection.plane import step
from selection.report.run import Run
from selection.sectors import SectorState, sector_bearing_deg, sector_count
from selection.sides import sides_of
from selection.wording import metres

SIDE = 360
RING = 156
MOST_DOTS = 1500


@dataclass(frozen=True, slots=True)
class Dot:
    """Offsets are from the plot's centre, y down. `rank` is set for a pick."""

    x: float
    y: float
    file: str
    cluster: int
    heading_deg: float | None
    rank: int | None


@dataclass(frozen=True, slots=True)
class ClusterPlot:
    dots: list[Dot]
    arcs: list[tuple[str, SectorState]]
    ring_label: str
    has_target: bool


@dataclass(frozen=True, slots=True)
class CurvePoint:
    x: float
    y: float
    k: int
    score: float
    is_best: bool


def cluster_plot(run: Run, photos: Mapping[str, Photo]) -> ClusterPlot | None:
    ranks = {pick: rank for rank, pick in enumerate(run.selection.picks, 1)}
    placed = [
        (result, record, result.cluster)
        for result in run.selection.photos
        if result.cluster is not None and (record := photos[result.id].record).position
    ]
    if not placed:
        return None
    points = np.array([record.position for _, record, _ in placed], float)
    offsets = geo.east_north(run.task.target or geo.centre(points), points)
    distances = np.hypot(*offsets.T)
    # A stray fix is drawn on the rim, so that it does not shrink everything else to a point.
    reach_m = max(10.0, min(distances.max(), 2 * np.quantile(distances, 0.9, method="lower")))
    if run.task.shape and run.task.target:
        reach_m = max(reach_m, run.task.shape.extent_m(run.task.target))
    inner = RING - 16
    spots = offsets * [1, -1] * (inner / np.maximum(distances, reach_m))[:, None]
    every = -(-len(placed) // MOST_DOTS)
    dots = [
        Dot(
            round(x, 1), round(y, 1), result.file, cluster, record.heading_deg, ranks.get(result.id)
        )
        for number, ((result, record, cluster), (x, y)) in enumerate(
            zip(placed, spots.tolist(), strict=True)
        )
        if number % every == 0 or result.id in ranks
    ]
    dots.sort(key=lambda dot: dot.rank is not None)
    ring_label = metres(round(reach_m * RING / inner))
    sides = _edges(run, inner / reach_m) if run.task.shape else _sector_arcs(run)
    return ClusterPlot(dots, sides, ring_label, run.task.target is not None)


def _edges(run: Run, scale: float) -> list[tuple[str, SectorState]]:
    """An SVG path for each wall or stretch, set out a little, and higher bands further."""
    sides, paths = sides_of(run.task), []
    for each in run.selection.coverage:
        side, out_m = sides[each.sector], (2 + 4 * each.band) / scale
        ends = (step(end, side.bearing_deg, out_m) for end in (side.start, side.end))
        paths.append(
            ("M" + " ".join(f"{x * scale:.1f} {-y * scale:.1f}" for x, y in ends), each.state)
        )
    return paths


def _sector_arcs(run: Run) -> list[tuple[str, SectorState]]:
    """An SVG path for each sector, with higher bands further out."""
    half_deg = 180 / sector_count(run.task) - 1
    arcs = []
    for side in run.selection.coverage:
        radius = RING + side.band * 18 / run.task.height_bands
        angles = np.radians(
            sector_bearing_deg(side.sector, run.task) + np.array([-1, 1]) * half_deg
        )
        start, end = (f"{radius * np.sin(a):.1f} {-radius * np.cos(a):.1f}" for a in angles)
        arcs.append((f"M{start} A{radius} {radius} 0 {int(half_deg > 90)} 1 {end}", side.state))
    return arcs


def silhouette_curve(scores: Mapping[int, float]) -> Sequence[CurvePoint]:
    """k runs from x = 50 to 340, and a score of 0 to 1 from y = 150 up to 20."""
    best = max(scores, key=scores.__getitem__, default=None)
    xs = np.linspace(50, SIDE - 20, len(scores)).tolist()
    return [
        CurvePoint(round(x, 1), round(150 - 130 * max(score, 0), 1), k, score, k == best)
        for x, (k, score) in zip(xs, sorted(scores.items()), strict=True)
    ]
