"""What sides and clusters are called, on every page and in every report, reason and mail."""

from collections.abc import Callable
from string import ascii_uppercase

from selection.plane import step
from selection.sectors import band_limits_m, compass_point, sector_bearing_deg
from selection.sides import Side, SideKind, Sides, sides_of
from selection.task import TaskSpec
from selection.wording import gettext_noop

Translate = Callable[[str], str]


def side_direction(sector: int, task: TaskSpec) -> str:
    """The nearest compass point, which narrow sides share."""
    return compass_point(sector_bearing_deg(sector, task))


def side_name(sector: int, band: int, task: TaskSpec, translate: Translate = str) -> str:
    """Tells a side from every other of the task, as in "north-east (30°), 20–40 m up"."""
    sides = sides_of(task)
    # Until the next run, a photo may hold the number of a side that an edit has taken away.
    name = _NAMERS[sides.kind](sides[sector % len(sides)], sides, translate)
    if task.height_bands > 1 and (heights_m := band_limits_m(band, task)):
        name += ", {:.4g}–{:.4g} m up".format(*heights_m)
    return name


def seen_as(sectors: tuple[int, ...], band: int, task: TaskSpec) -> str:
    """What follows "the best photo": "from the north", or "of the north wall and the east wall"."""
    names = " and the ".join(side_name(sector, band, task) for sector in sectors)
    return f"{'from' if sides_of(task).kind is SideKind.SECTOR else 'of'} the {names}"


def _sector(side: Side, sides: Sides, translate: Translate) -> str:
    direction, count = compass_point(side.bearing_deg), len(sides)
    neighbours = {(side.sector - 1) % count, (side.sector + 1) % count} - {side.sector}
    if any(compass_point(sides[each].bearing_deg) == direction for each in neighbours):
        return f"{translate(direction)} ({side.bearing_deg:.0f}°)"
    return translate(direction)


def _wall(side: Side, sides: Sides, translate: Translate) -> str:
    """Walls that face the same way are told apart by where they lie, or counted from the left."""
    direction = compass_point(side.bearing_deg)
    alike = [each for each in sides if compass_point(each.bearing_deg) == direction]
    values: dict[str, object] = {"direction": translate(direction)}
    if len(alike) == 1:
        return translate(gettext_noop("%(direction)s wall")) % values
    rightward_deg = round(side.bearing_deg / 45) * 45 - 90
    east, north = step((0, 0), rightward_deg, 1)
    alike.sort(key=lambda each: each.middle[0] * east + each.middle[1] * north)
    if len(alike) == 2:
        part = compass_point(rightward_deg + (180 if side == alike[0] else 360))
        values["part"] = translate(part)
        return translate(gettext_noop("%(direction)s wall (%(part)s part)")) % values
    values |= {"number": alike.index(side) + 1, "count": len(alike)}
    return translate(gettext_noop("%(direction)s wall (%(number)s of %(count)s)")) % values


def _stretch(side: Side, sides: Sides, translate: Translate) -> str:
    values = {"direction": translate(compass_point(side.bearing_deg))}
    name = translate(gettext_noop("%(direction)s side")) % values
    if side.along_m is None or len(sides) == 2:
        return name
    return "{} ({:,.0f}–{:,.0f} m)".format(name, *side.along_m)


def _view(side: Side, _sides: Sides, translate: Translate) -> str:
    values = {"direction": translate(compass_point(side.bearing_deg + 180))}
    return translate(gettext_noop("view to the %(direction)s")) % values


_NAMERS = {
    SideKind.SECTOR: _sector,
    SideKind.WALL: _wall,
    SideKind.STRETCH: _stretch,
    SideKind.VIEW: _view,
}


def cluster_letter(cluster: int) -> str:
    return ascii_uppercase[cluster % len(ascii_uppercase)]
