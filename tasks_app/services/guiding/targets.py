"""The tasks that a volunteer can choose from."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from selection.geo import Point
from tasks_app.access import Scope, public_tasks, tasks_in
from tasks_app.models import Task, Volunteer
from tasks_app.models.task import taking_photos_now
from tasks_app.services.guiding.needs import needs_of
from tasks_app.services.photos.nearby import least_distance_m
from tasks_app.services.results.coverage import with_runs

# The page rounds its position to about 100 m, so it needs more than it shows.
MOST_TARGETS = 100
TARGETS_AROUND = 30  # For an exact position.


@dataclass(frozen=True)
class Target:
    task: Task
    summary: str
    needs_photos: bool
    distance_m: float


def wanting_photos() -> QuerySet[Task]:
    """Public tasks that have started. One that has ended still takes photos shot in time."""
    return public_tasks().exclude(starts_at__gt=timezone.now())


def nearest(
    volunteer: Volunteer, scope: Scope, position: Point, most: int = MOST_TARGETS
) -> list[Target]:
    """By the distance from their shapes."""
    near = tasks_in(scope).order_by(least_distance_m(position))
    ids = list(near.values_list("pk", flat=True)[:most])
    found = with_runs(Task.objects.filter(pk__in=ids))
    open_ids = set(taking_photos_now(Task.objects.filter(pk__in=ids)).values_list("pk", flat=True))
    targets = [
        Target(
            each.task,
            each.coverage.summary,
            each.task.pk in open_ids and bool(each.open_to_them),
            round(each.spec.distance_m(position), 1),
        )
        for each in needs_of(list(found), volunteer)
    ]
    return sorted(targets, key=lambda each: each.distance_m)
