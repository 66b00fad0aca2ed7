"""What a footprint's neighbours in its campaign mean for it: party walls, and hidden walls."""

from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet

from selection.plane import Point
from selection.shapes import Shape
from selection.sides import sides_of
from tasks_app.models import Campaign, Task
from tasks_app.services.base import scheduling
from tasks_app.services.photos.nearby import least_distance_m

NEAR_M = 60  # As far as a building hides another from the street, or closes a court for it.
ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class _Footprint:
    task_id: UUID
    label: Point
    shape: Shape
    party_walls: list[int]
    bared_walls: list[int]


def footprints_near(task: Task) -> tuple[Shape, ...]:
    """Those that may stand between it and a camera. One that holds it is its site."""
    if task.campaign_id is None or task.shape is None:
        return ()
    others = Task.objects.filter(campaign=task.campaign_id).exclude(pk=task.pk)
    near = (each.shape for each in _footprints(others, task, NEAR_M))
    return tuple(
        shape
        for shape in near
        if shape.distance_m((task.lat, task.lon)) and not _has_fallen(shape, task)
    )


def _has_fallen(neighbour: Shape, task: Task) -> bool:
    """One that stood against a wall that is now bared hides nothing."""
    if not task.bared_walls:
        return False
    from selection.party_walls import stands_against  # Loads Shapely.

    sides = sides_of(task.spec())
    return bool(stands_against(neighbour.on(sides.plane), sides.segments[task.bared_walls]))


def update_party_walls(campaign: Campaign | None, around: Task | None = None) -> None:
    """Call under the campaign's lock, once footprints were added, moved or taken out.

    `around` is the one task that changed, as it was or as it is.
    """
    if campaign is None or (around and around.shape is None):
        return
    from selection.party_walls import party_walls  # Loads Shapely.

    tasks = campaign.tasks.all()
    known = _footprints(tasks, around, 2 * NEAR_M)
    # Those at the rim are there only as neighbours, as their own neighbours were not read.
    affected = {each.task_id for each in (_footprints(tasks, around, NEAR_M) if around else known)}
    found = party_walls([(each.label, each.shape) for each in known])
    changed: dict[tuple[int, ...], list[UUID]] = defaultdict(list)
    for each, shut_in in zip(known, found, strict=True):
        walls = [wall for wall in shut_in if wall not in each.bared_walls]
        if each.task_id in affected and walls != each.party_walls:
            changed[tuple(walls)].append(each.task_id)
    in_use = set(tasks.filter(photos__isnull=False).values_list("pk", flat=True).distinct())
    for numbers, ids in changed.items():
        for start in range(0, len(ids), ROWS_AT_ONCE):
            rows = Task.objects.filter(pk__in=ids[start : start + ROWS_AT_ONCE])
            rows.update(party_walls=list(numbers))
    # One changed neighbour may also hide or bare a wall in photos that were already placed.
    outdated = affected if around else {pk for ids in changed.values() for pk in ids}
    outdated -= {around.pk} if around else set()
    scheduling.mark_many_changed(Task.objects.filter(pk__in=in_use & outdated))


def _footprints(tasks: QuerySet[Task], around: Task | None, within_m: float) -> list[_Footprint]:
    tasks = tasks.filter(Q(shape__type="Polygon") | Q(shape__type="MultiPolygon"))
    if around:
        tasks = tasks.alias(away_m=least_distance_m((around.lat, around.lon)))
        tasks = tasks.filter(away_m__lte=around.extent_m + within_m)
    rows = tasks.order_by("pk").values_list(
        "pk", "lat", "lon", "shape", "party_walls", "bared_walls"
    )
    return [
        _Footprint(pk, (lat, lon), Shape.stored(shape), *walls)
        for pk, lat, lon, shape, *walls in rows
        if shape
    ]
