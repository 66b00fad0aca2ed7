"""The tasks that a volunteer can choose from."""

from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone

from selection.geo import Point, east_north
from tasks_app.access import Scope, public_tasks
from tasks_app.models import Task, Volunteer
from tasks_app.models.task import taking_photos_now
from tasks_app.services.guiding.guidance import tasks_of
from tasks_app.services.guiding.needs import needs_of

# The page rounds its position to about 100 m, so it needs more than it shows.
MOST_TARGETS = 50


@dataclass(frozen=True)
class Target:
    task: Task
    summary: str
    needs_photos: bool


def wanting_photos() -> QuerySet[Task]:
    """Public tasks that have started. One that has ended still takes photos shot in time."""
    return public_tasks().exclude(starts_at__gt=timezone.now())


def nearest(volunteer: Volunteer, scope: Scope, position: Point) -> list[Target]:
    rows = list(tasks_of(scope).values_list("pk", "lat", "lon"))
    away_m = np.hypot(*east_north(position, [row[1:] for row in rows]).T)
    ids = [rows[at][0] for at in away_m.argsort()[:MOST_TARGETS]]
    found = Task.objects.select_related("current_run").in_bulk(ids)
    open_ids = set(taking_photos_now(Task.objects.filter(pk__in=ids)).values_list("pk", flat=True))
    return [
        Target(
            each.task, each.coverage.summary, each.task.pk in open_ids and bool(each.open_to_them)
        )
        for each in needs_of([found[pk] for pk in ids if pk in found], volunteer)
    ]
