"""A station's reference picture, which volunteers see blurred, over their viewfinder."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse

from tasks_app.models import Photo, Task
from tasks_app.models.photo import BlurState
from tasks_app.services.base import files


def references_of(tasks: Iterable[Task]) -> QuerySet[Photo]:
    """Another kind of task keeps its reference within the team."""
    stations = [task.pk for task in tasks if task.station]
    chosen = Photo.objects.filter(task__in=stations, is_reference=True, is_hidden=False)
    return chosen.filter(is_ready=True, error="").exclude(blur_state=BlurState.WAITING)


def reference_urls(tasks: Iterable[Task]) -> dict[UUID, str]:
    """By task, for those that have one. A URL changes whenever its picture does."""
    return {
        photo.task_id: f"{reverse('api-reference', args=[photo.task_id])}?v={version}"
        for photo in references_of(tasks).only("task", *files.FIELDS)
        if photo.task_id and (version := files.blurred_version(photo))
    }
