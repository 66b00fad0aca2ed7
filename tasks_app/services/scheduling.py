"""When a task is run again, and whether its selection is up to date."""

from datetime import timedelta
from typing import Literal
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from tasks_app.models import Job, Run, Task
from tasks_app.services import queue

Status = Literal["current", "updating", "failed"]

# While photos still wait to be decoded, runs come this far apart, and leave most of the time free.
BURST_PAUSE = timedelta(seconds=1.5)
BURST_PAUSE_PER_RUN_SECOND = 4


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


def outdated_tasks() -> QuerySet[Task]:
    running = Run.objects.filter(task=OuterRef("pk"), state=Run.State.RUNNING)
    return Task.objects.filter(~Exists(running), revision__gt=F("settled_revision"))


def start_due_runs() -> None:
    """Those that a burst of uploads put off."""
    for task in with_backlog(outdated_tasks()).select_related("current_run"):
        if not (_has_backlog(task) and _ran_just_now(task)):
            start_run_if_due(task.pk)


@transaction.atomic(savepoint=False)
def start_run_if_due(task_id: UUID) -> None:
    Task.objects.filter(pk=task_id).update(revision=F("revision"))
    _start_run_if_due(task_id)


def _start_run_if_due(task_id: UUID) -> None:
    """The caller has written the task's row, and that lock keeps two from both starting a run."""
    task = with_backlog(outdated_tasks()).select_related("current_run").filter(pk=task_id).first()
    if task is None or (_has_backlog(task) and _ran_just_now(task)):
        return
    last = task.current_run
    if last and last.inputs_revision == task.inputs_revision:
        run = Run.objects.create(
            task=task,
            revision=task.revision,
            inputs_revision=task.inputs_revision,
            settings=task.spec().to_json(),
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


def _ran_just_now(task: Task) -> bool:
    last = task.current_run
    if last is None or last.finished_at is None:
        return False
    pause = max(BURST_PAUSE, (last.finished_at - last.created_at) * BURST_PAUSE_PER_RUN_SECOND)
    return timezone.now() < last.finished_at + pause
