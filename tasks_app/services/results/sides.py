"""A task's sides, and the words for them that every page, mail and export uses."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.text import capfirst
from django.utils.translation import gettext, ngettext

from selection import sectors
from selection.sectors import SectorState
from selection.side_names import side_direction, side_name
from selection.task import TaskSpec

MOST_NAMED = 4


@dataclass(frozen=True, slots=True)
class Side:
    """`name` is its compass point, and `full_name` tells it from every other side of the task."""

    band: int
    sector: int
    bearing_deg: float
    heights_m: tuple[float, float] | None
    name: str
    full_name: str
    state: SectorState = SectorState.MISSING
    photos: int = 0


def sides_of(spec: TaskSpec) -> list[Side]:
    """Band by band from the lowest, each clockwise from north."""
    return [
        Side(
            band,
            sector,
            sectors.sector_bearing_deg(sector, spec),
            sectors.band_limits_m(band, spec) if spec.height_bands > 1 else None,
            gettext(side_direction(sector, spec)),
            side_name(sector, band, spec, gettext),
        )
        for band in range(spec.height_bands)
        for sector in range(sectors.sector_count(spec))
    ]


def summary(states: Sequence[SectorState]) -> str:
    """Counts every side that is not covered, the missing ones apart from the weak."""
    missing, weak = states.count(SectorState.MISSING), states.count(SectorState.WEAK)
    parts = []
    if missing:
        text = ngettext("%(count)s side still missing", "%(count)s sides still missing", missing)
        parts.append(text % {"count": missing})
    if weak:
        text = ngettext(
            "%(count)s side needs a better photo", "%(count)s sides need a better photo", weak
        )
        parts.append(text % {"count": weak})
    return "; ".join(parts) or gettext("Every side is covered")


def listed(sides: Sequence[Side], most: int | None = None) -> str:
    named = sides[:most]
    text = ("; " if sides and sides[0].heights_m else ", ").join(each.full_name for each in named)
    return text if len(named) == len(sides) else f"{text} and {len(sides) - len(named)} more"


def gaps(missing: Sequence[Side], weak: Sequence[Side], most: int | None = None) -> str:
    """Names the sides that `summary` counts."""
    if missing and weak:
        return f"Missing: {listed(missing, most)}. Need a better photo: {listed(weak, most)}"
    return capfirst(listed(missing or weak, most))


def tasks_summary(covered: int, from_above: int, total: int) -> str:
    """`from_above` is how many of the covered tasks have only photos from straight above."""
    text = f"{covered:,} of {total:,} task{'' if total == 1 else 's'} covered"
    return f"{text}, {from_above:,} from above only" if from_above else text
