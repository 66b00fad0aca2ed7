"""What sides and clusters are called, on every page and in every report, reason and mail."""

from collections.abc import Callable
from string import ascii_uppercase

from selection.sectors import band_limits_m, compass_point, sector_bearing_deg, sector_count
from selection.task import TaskSpec


def side_direction(sector: int, task: TaskSpec) -> str:
    """The nearest compass point, which narrow sides share."""
    return compass_point(sector_bearing_deg(sector, task))


def side_name(sector: int, band: int, task: TaskSpec, translate: Callable[[str], str] = str) -> str:
    """Tells a side from every other of the task, as in "north-east (30°), 20–40 m up"."""
    direction, count = side_direction(sector, task), sector_count(task)
    neighbours = {(sector - 1) % count, (sector + 1) % count} - {sector}
    name = translate(direction)
    if any(side_direction(each, task) == direction for each in neighbours):
        name += f" ({sector_bearing_deg(sector, task):.0f}°)"
    if task.height_bands > 1 and (heights_m := band_limits_m(band, task)):
        name += ", {:.4g}–{:.4g} m up".format(*heights_m)
    return name


def cluster_letter(cluster: int) -> str:
    return ascii_uppercase[cluster % len(ascii_uppercase)]
