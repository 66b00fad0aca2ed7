"""A campaign's open tasks in the order in which guidance should look at them."""

import math
from collections.abc import Collection, Iterator
from time import time
from uuid import UUID

from django.core.cache import caches
from django.db.models import Case, F, FloatField, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Cast, Coalesce, Greatest, Length, Replace
from django.db.models.lookups import Exact

from selection.geo import Point
from tasks_app.models import Task
from tasks_app.models.task import DEFAULT_STANDOFF_M, taking_photos_now
from tasks_app.services.guiding.spots import IN_FRONT_M
from tasks_app.services.photos.nearby import least_distance_m
from tasks_app.services.reconstruction.sets import HAS_GAP_TO_VISIT
from tasks_app.services.results import coverage

# People are sent twice as far for each step up in priority.
PRIORITY_REACH = 2.0
# Added to every distance, so that priorities and reports also tell apart spots close at hand.
SETTING_OUT_M = 20
TASKS_AT_ONCE, MOST_AT_ONCE = 16, 500
FIRST_PAGE = 7 * TASKS_AT_ONCE  # Three batches, which is nearly always enough.
PASSED_OVER_SECONDS = 300

_FARTHEST_SPOT_M = Case(
    When(
        side_count=None,
        then=Greatest(
            Coalesce("standoff_m", float(DEFAULT_STANDOFF_M)), 2 * Coalesce("min_distance_m", 0.0)
        ),
    ),
    default=float(IN_FRONT_M),
)
_REACH = Case(*(When(priority=each, then=PRIORITY_REACH**each) for each in Task.Priority.values))
# In an old town, a third of all footprints lie inside a block. SQL has no portable length of a
# JSON list, so its commas are counted.
_WALLS = Cast("party_walls", TextField())
_COMMAS = Length(_WALLS) - Length(Replace(_WALLS, Value(","), output_field=TextField()))
_HAS_ONLY_PARTY_WALLS = Q(Exact(_COMMAS + 1, F("side_count")), side_count__gt=1)
_MAY_NEED_PHOTOS = ~_HAS_ONLY_PARTY_WALLS & (~coverage.KNOWN_COMPLETE | HAS_GAP_TO_VISIT)


def cost_of(distance_m: float, priority: int) -> float:
    return float((distance_m + SETTING_OUT_M) / PRIORITY_REACH**priority)


class PassedOver:
    """Tasks that need photos but have no spot that can be reached, as behind a cordon.

    Finding that out again for thousands of them would slow every answer, so this process skips
    them for a few minutes. The nearest tasks are always looked at.
    """

    def __init__(self, key: str) -> None:
        self._key = f"passed-over-{key}"

    def ids(self) -> set[int]:
        return set(caches["local"].get(self._key, (0, ()))[1])

    def add(self, task_ids: Collection[UUID]) -> None:
        if task_ids:
            until, ids = caches["local"].get(self._key, (time() + PASSED_OVER_SECONDS, set()))
            ids |= {each.int for each in task_ids}
            caches["local"].set(self._key, (until, ids), until - time())


def in_batches(
    tasks: QuerySet[Task], position: Point | None, held: UUID | None, passed_over: PassedOver
) -> Iterator[tuple[list[Task], float]]:
    """Each batch comes with the least that any spot from the next batch on can cost.

    The task on which a claim is `held` is in the first.
    """
    away_m = least_distance_m(position) - _FARTHEST_SPOT_M if position else Value(0.0)
    cost = (Greatest(away_m, 0.0, output_field=FloatField()) + SETTING_OUT_M) / _REACH
    tasks = taking_photos_now(tasks)
    open_tasks = tasks.annotate(cost=cost).order_by("cost", "-created_at")
    unfinished = open_tasks.filter(_MAY_NEED_PHOTOS)
    page = list(unfinished.values_list("pk", "cost")[: FIRST_PAGE + 1])
    # With all of them finished, the nearest is enough to show.
    rows = page or list(open_tasks.values_list("pk", "cost")[:1])
    is_left_out = held and page and held not in dict(rows[:TASKS_AT_ONCE])
    also = [held] if held and is_left_out and tasks.filter(pk=held).exists() else []
    seen: set[UUID] = set()
    size, is_whole = TASKS_AT_ONCE, len(page) <= FIRST_PAGE
    while rows:
        ids, rows = [pk for pk, _ in rows[:size]] + also, rows[size:]
        found = Task.objects.select_related("current_run").order_by().in_bulk(ids)
        yield [found[pk] for pk in ids if pk in found], rows[0][1] if rows else math.inf
        seen.update(ids)
        also, size, skipped = [], min(2 * size, MOST_AT_ONCE), passed_over.ids()
        rows = [row for row in rows if row[0] not in seen and row[0].int not in skipped]
        if len(rows) <= size and not is_whole:
            every, is_whole = unfinished.values_list("pk", "cost"), True
            rows = [row for row in every if row[0] not in seen and row[0].int not in skipped]
