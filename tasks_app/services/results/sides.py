"""A task's sides, and the words for them that every page, mail and export uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache

from django.utils.text import capfirst
from django.utils.translation import get_language, gettext, gettext_noop, ngettext

from selection import sectors
from selection.sectors import SectorState
from selection.side_names import Translate, side_direction, side_name
from selection.task import TaskSpec

MOST_NAMED = 4
STATION_SUMMARIES = {
    SectorState.MISSING: gettext_noop("No photo of the view yet"),
    SectorState.WEAK: gettext_noop("The view needs a better photo"),
    SectorState.COVERED: gettext_noop("The view is covered"),
}


class NotNeeded(StrEnum):
    PARTY_WALL = "party_wall"
    SWITCHED_OFF = "switched_off"


@dataclass(frozen=True, slots=True)
class Side:
    """`name` is its compass point, and `full_name` tells it from every other side of the task."""

    band: int
    sector: int
    bearing_deg: float
    heights_m: tuple[float, float] | None
    name: str
    full_name: str
    why_not_needed: NotNeeded | None = None
    state: SectorState = SectorState.MISSING
    photos: int = 0


def sides_of(spec: TaskSpec) -> list[Side]:
    """Band by band from the lowest, each clockwise from north."""
    why_not = dict.fromkeys(spec.sides_off, NotNeeded.SWITCHED_OFF)
    why_not |= dict.fromkeys(spec.party_walls, NotNeeded.PARTY_WALL)
    translate = _translator(get_language())
    return [
        Side(
            band,
            sector,
            sectors.sector_bearing_deg(sector, spec),
            sectors.band_limits_m(band, spec) if spec.height_bands > 1 else None,
            translate(side_direction(sector, spec)),
            side_name(sector, band, spec, translate),
            why_not.get(sector),
        )
        for band in range(spec.height_bands)
        for sector in range(sectors.sector_count(spec))
    ]


@cache
def _translator(_language: str | None) -> Translate:
    """Thousands of sides share a dozen words, so each is looked up once in each language."""
    return cache(gettext)


def summary(states: Sequence[SectorState], *, is_station: bool = False) -> str:
    """Counts every side that is not covered, the missing ones apart from the weak."""
    if needs_none(states):
        return gettext("No side is needed")
    if is_station:
        return gettext(STATION_SUMMARIES[states[0]])
    missing, weak = states.count(SectorState.MISSING), states.count(SectorState.WEAK)
    return _counted(missing, weak, get_language())


@lru_cache(maxsize=1024)  # Thousands of tasks share a few sentences.
def _counted(missing: int, weak: int, _language: str | None) -> str:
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


def is_complete(states: Sequence[SectorState]) -> bool:
    """Volunteers have nothing left to do."""
    return SectorState.MISSING not in states and SectorState.WEAK not in states


def needs_none(states: Sequence[SectorState]) -> bool:
    """Neighbours shut it in, or every side is switched off."""
    return 0 < len(states) == states.count(SectorState.NOT_NEEDED)


def is_blank(states: Sequence[SectorState]) -> bool:
    return SectorState.COVERED not in states and SectorState.WEAK not in states


def listed(sides: Sequence[Side], most: int | None = None) -> str:
    named = sides[:most]
    text = ("; " if sides and sides[0].heights_m else ", ").join(each.full_name for each in named)
    return text if len(named) == len(sides) else f"{text} and {len(sides) - len(named)} more"


def gaps(missing: Sequence[Side], weak: Sequence[Side], most: int | None = None) -> str:
    """Names the sides that `summary` counts."""
    if missing and weak:
        return f"Missing: {listed(missing, most)}. Need a better photo: {listed(weak, most)}"
    return capfirst(listed(missing or weak, most))


def tasks_summary(covered: int, from_above: int, not_needed: int, total: int) -> str:
    """`from_above` is how many of the covered tasks have only photos from straight above.

    `not_needed` is how many of the others have no side to photograph.
    """
    text = f"{covered:,} of {total:,} task{'' if total == 1 else 's'} covered"
    if from_above:
        text += f", {from_above:,} from above only"
    if not_needed:
        text += f"; {not_needed:,} need{'s' if not_needed == 1 else ''} no side"
    return text
