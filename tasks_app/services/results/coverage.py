"""A task's sectors as pages draw them: outlines, names and how well each is covered."""

from itertools import product
from typing import Any

from django.utils.translation import gettext, ngettext

from selection import sectors
from selection.geo import destination
from selection.sectors import SectorState
from selection.task import TaskSpec
from tasks_app.models import Task

DEFAULT_STANDOFF_M = 30
ARC_STEP_DEG = 7.5
# A ring as wide as a 500 m radius would dwarf the photos, which stand near the stand-off.
RING_PER_STANDOFF = 1.6


def standoff_m(spec: TaskSpec) -> float:
    """Where guidance sends people, kept within the task's distance limits."""
    wanted = spec.standoff_m or max(DEFAULT_STANDOFF_M, 1.2 * (spec.min_distance_m or 0))
    return min(max(wanted, spec.min_distance_m or 0), spec.radius_m or wanted)


def sector_states(task: Task) -> list[dict[str, Any]]:
    """The latest run's coverage; every sector is missing until a run has seen this layout."""
    spec, run = task.spec(), task.current_run
    sides = list(product(range(spec.height_bands), range(sectors.sector_count(spec))))
    if run and [(each["band"], each["sector"]) for each in run.coverage] == sides:
        return list(run.coverage)
    return [
        {"band": band, "sector": sector, "state": SectorState.MISSING, "photos": 0}
        for band, sector in sides
    ]


def summary(states: list[dict[str, Any]]) -> str:
    missing = sum(each["state"] == SectorState.MISSING for each in states)
    weak = sum(each["state"] == SectorState.WEAK for each in states)
    if missing:
        text = ngettext("%(count)s side still missing", "%(count)s sides still missing", missing)
        return text % {"count": missing}
    if weak:
        text = ngettext(
            "%(count)s side needs a better photo", "%(count)s sides need a better photo", weak
        )
        return text % {"count": weak}
    return gettext("Every side is covered")


def layout(spec: TaskSpec) -> dict[str, Any]:
    """The target and its rings of sectors; higher bands lie farther out."""
    reach_m = standoff_m(spec) * RING_PER_STANDOFF
    outer_m = min(reach_m, spec.radius_m or reach_m)
    inner_m = min(max(spec.min_distance_m or 0, outer_m / 5), outer_m / 1.2)
    step_m = (outer_m - inner_m) / spec.height_bands
    return {
        "lat": spec.lat,
        "lon": spec.lon,
        "radius_m": spec.radius_m,
        "standoff_m": standoff_m(spec),
        "sectors": [
            _sector(spec, band, sector, inner_m + band * step_m, inner_m + (band + 1) * step_m)
            for band in range(spec.height_bands)
            for sector in range(sectors.sector_count(spec))
        ],
    }


def describe(task: Task) -> dict[str, Any]:
    return with_layout(task.spec(), sector_states(task))


def with_layout(spec: TaskSpec, states: list[dict[str, Any]]) -> dict[str, Any]:
    drawn = layout(spec)
    merged = [shape | state for shape, state in zip(drawn["sectors"], states, strict=True)]
    return drawn | {"sectors": merged, "summary": summary(states)}


def _sector(
    spec: TaskSpec, band: int, sector: int, inner_m: float, outer_m: float
) -> dict[str, Any]:
    assert spec.target is not None
    target, middle = spec.target, sectors.sector_bearing_deg(sector, spec)
    width = 360 / sectors.sector_count(spec)
    steps = max(1, round(width / ARC_STEP_DEG))
    arc = [middle - width / 2 + width * step / steps for step in range(steps + 1)]
    edge = [(bearing, outer_m) for bearing in arc] + [(bearing, inner_m) for bearing in arc[::-1]]
    points = (destination(target, *each) for each in edge)
    return {
        "band": band,
        "sector": sector,
        "bearing_deg": middle,
        "name": gettext(sectors.compass_point(middle)),
        "heights_m": sectors.band_limits_m(band, spec) if spec.height_bands > 1 else None,
        # Longitudes run on past ±180 here, so that a ring on the antimeridian stays whole.
        "outline": [
            [round(lat, 7), round(target[1] + (lon - target[1] + 180) % 360 - 180, 7)]
            for lat, lon in points
        ],
    }
