"""When a task is run again, and whether its selection is up to date."""

from datetime import timedelta
from typing import Literal
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from tasks_app.models import Job, Run, Task
from tasks_app.services.base.jobs import queue

Status = Literal["current", "updating", "failed"]

# While photos wait to be decoded, runs are spaced out, so that decoding gets most of the time.
BURST_PAUSE = timedelta(seconds=1.5)
BURST_PAUSE_PER_RUN_SECOND = 4
LONGEST_BURST_PAUSE = timedelta(seconds=30)
RUNS_STARTED_AT_ONCE = 25


@transaction.atomic(savepoint=False)
def mark_changed(task_id: UUID | None, *, budget_only: bool = False, fresh: bool = False) -> None:
    """Call in the transaction that changes a task or its photos."""
    if task_id is None:
        return
    changes: dict[str, object] = {"revision": F("revision") + 1, "last_run_failed": False}
    if not budget_only:
        changes["inputs_revision"] = F("inputs_revision") + 1
    if fresh:
        changes["wants_fresh_run"] = True
    Task.objects.filter(pk=task_id).update(**changes)
    _start_run_if_due(task_id)


def mark_many_changed(tasks: QuerySet[Task]) -> None:
    """One statement for any number. The sweep starts their runs."""
    tasks.update(
        revision=F("revision") + 1, inputs_revision=F("inputs_revision") + 1, last_run_failed=False
    )


def outdated_tasks() -> QuerySet[Task]:
    running = Run.objects.filter(task=OuterRef("pk"), state=Run.State.RUNNING)
    return Task.objects.filter(~Exists(running), revision__gt=F("settled_revision"))


def start_due_runs() -> None:
    """Starts runs that were put off. A few at a time, as runs go ahead of photos in the queue."""
    due = [task.pk for task in _timed(outdated_tasks()) if not _is_put_off(task)]
    for task_id in due[:RUNS_STARTED_AT_ONCE]:
        start_run_if_due(task_id)


@transaction.atomic(savepoint=False)
def start_run_if_due(task_id: UUID) -> None:
    Task.objects.filter(pk=task_id).update(revision=F("revision"))  # Only to lock the row.
    _start_run_if_due(task_id)


def _start_run_if_due(task_id: UUID) -> None:
    """The caller has written the task's row, and that lock keeps two from both starting a run."""
    task = _timed(outdated_tasks()).filter(pk=task_id).first()
    if task is None or _is_put_off(task):
        return
    last = task.current_run
    if last and last.inputs_revision == task.inputs_revision:
        run = Run.objects.create(
            task=task,
            revision=task.revision,
            inputs_revision=task.inputs_revision,
            settings=Task.objects.get(pk=task_id).spec().to_json(),
            stages=last.stages[:2],
        )
        queue.enqueue(Job.Kind.VISUAL, task=task, run=run)
    else:
        run = Run.objects.create(task=task, revision=task.revision)
        queue.enqueue(Job.Kind.PREFILTER, task=task, run=run)


def with_backlog(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """Lets `status_of` answer from the same snapshot as the rows, with no further query."""
    waiting = Job.objects.filter(task=OuterRef("pk"), kind=Job.Kind.PREPARE, has_failed=False)
    return tasks.annotate(has_backlog=Exists(waiting))


def status_of(task: Task) -> Status:
    """`task` comes from `with_backlog`."""
    if _has_backlog(task) or task.revision > task.settled_revision:
        return "updating"
    return "failed" if task.last_run_failed else "current"


def refreshed(task: Task) -> Task:
    return with_backlog(Task.objects.select_related("current_run")).get(pk=task.pk)


def _has_backlog(task: Task) -> bool:
    return bool(vars(task)["has_backlog"])


def _timed(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """With only what `_is_put_off` and the start of a run need."""
    last_run = ["created_at", "finished_at", "inputs_revision", "stages"]
    fields = ["revision", "inputs_revision", *(f"current_run__{name}" for name in last_run)]
    return with_backlog(tasks).select_related("current_run").only(*fields)


def _is_put_off(task: Task) -> bool:
    last = task.current_run
    if not _has_backlog(task) or last is None or last.finished_at is None:
        return False
    pause = max(BURST_PAUSE, (last.finished_at - last.created_at) * BURST_PAUSE_PER_RUN_SECOND)
    return timezone.now() < last.finished_at + min(pause, LONGEST_BURST_PAUSE)
