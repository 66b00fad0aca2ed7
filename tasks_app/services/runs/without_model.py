"""Selections that were made with no image model, and so let through what it would have caught."""

from django.db import transaction
from django.db.models import QuerySet

from selection.task import DEFAULT_METHOD, TaskSpec
from tasks_app.models import Run, Task
from tasks_app.services.base import locks, scheduling


def is_missed_by(run: Run) -> bool:
    from selection.visual import model  # OpenCV loads only in a process that needs it.

    return TaskSpec.from_json(run.settings).method == DEFAULT_METHOD and model.session() is None


def tasks() -> QuerySet[Task]:
    return Task.objects.filter(current_run__lacked_model=True)


@transaction.atomic
def select_again() -> None:
    """For a worker that starts, as only then does it look for the model again."""
    locks.take(map(locks.key_of, tasks().only("campaign")))
    scheduling.mark_many_changed(tasks())
