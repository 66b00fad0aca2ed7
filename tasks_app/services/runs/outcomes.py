"""Saves a finished run, writing only the outcomes that changed."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from itertools import count
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db import connection
from django.utils import timezone

from selection.results import Selection
from tasks_app.models import Job, Photo, Run, Task
from tasks_app.models.photo import OUTCOME_FIELDS
from tasks_app.services.base import scheduling
from tasks_app.services.findings import assessments
from tasks_app.services.reconstruction import sets
from tasks_app.services.results import notifications
from tasks_app.services.series import after_runs

RUNS_KEPT = 20
# A job's own error may name paths, so a requester gets this instead.
UNEXPECTED = "The selection could not be finished. An admin can see why under failed jobs."

PENDING = tuple(Photo._meta.get_field(name).get_default() for name in OUTCOME_FIELDS)  # type: ignore[union-attr]

Changes = dict[UUID, tuple[Any, ...]]


def changed_outcomes(task: Task, selection: Selection) -> Changes:
    shown = task.photos.filter(is_hidden=False)
    stored = {str(row[0]): row for row in shown.values_list("id", *OUTCOME_FIELDS)}
    results = [each for each in selection.photos if each.id in stored]
    cluster_column = 1 + OUTCOME_FIELDS.index("cluster")
    labels = stable_labels([(each.cluster, stored[each.id][cluster_column]) for each in results])
    ranks = {pick: rank for rank, pick in enumerate(selection.picks)}
    # A rejected record that now passes Stage I is left out of the run, to wait for its pixels.
    unseen = (stored[each] for each in stored.keys() - {each.id for each in results})
    changes = {row[0]: PENDING for row in unseen if row[1:] != PENDING}
    for each in results:
        values = (
            each.outcome.value,
            each.reason,
            ranks.get(each.id),
            labels.get(each.cluster),
            each.sector,
            each.band,
            each.faces_target,
            each.unverified,
            UUID(each.replaced_by) if each.replaced_by else None,
            UUID(each.placed_by) if each.placed_by else None,
            each.period or "",
            UUID(each.group) if each.group else None,
            list(each.other_sectors),
        )
        if values != stored[each.id][1:]:
            changes[stored[each.id][0]] = values
    return changes


def stable_labels(new_and_old: list[tuple[int | None, int | None]]) -> dict[int | None, int]:
    """Each cluster takes the number, and so the colour, that most of its photos had before."""
    labels: dict[int | None, int] = {}
    for (new, old), _ in Counter(new_and_old).most_common():
        if new is not None and old is not None and new not in labels and old not in labels.values():
            labels[new] = old
    taken = set(labels.values())
    free = (label for label in count() if label not in taken)
    for new in sorted({new for new, _ in new_and_old if new is not None and new not in labels}):
        labels[new] = next(free)
    return labels


def save_run(run: Run, selection: Selection, changes: Changes) -> None:
    """Call in the transaction that finishes the run's last job."""
    _write_outcomes(run.task_id, changes)
    run.state, run.finished_at = Run.State.FINISHED, timezone.now()
    run.stages = [*run.stages[:2], selection.stages[-1].to_json()]
    run.counts = Counter(each.outcome.value for each in selection.photos)
    run.picks, run.budget_curve = selection.picks, selection.budget_curve
    run.coverage = [asdict(each) for each in selection.coverage]
    run.silhouette = selection.silhouette
    run.save()
    sets.save(run.task_id, selection.structure)
    Job.objects.filter(task=run.task_id, turn=0, has_failed=True).delete()
    _settle(run, current_run=run, last_run_failed=False)
    assessments.after_run(run)
    after_runs.after_run(run.task, selection.changes)
    notifications.after_run(run)


def fail_run(job: Job) -> None:
    if run := Run.objects.filter(jobs=job, state=Run.State.RUNNING).first():
        stop_run(run, UNEXPECTED)


def stop_run(run: Run, reason: str) -> None:
    """The last good selection stays on show, and the next change tries again."""
    run.state, run.error, run.finished_at = Run.State.FAILED, reason, timezone.now()
    run.save()
    _settle(run, last_run_failed=True)


def _settle(run: Run, **changes: object) -> None:
    task = Task.objects.filter(pk=run.task_id)
    task.update(settled_revision=run.revision, **changes)
    if run.is_fresh:
        task.filter(revision=run.revision).update(wants_fresh_run=False)
    runs = Run.objects.filter(task=run.task_id)
    old = list(runs.values_list("pk", flat=True)[RUNS_KEPT:])
    if old:
        runs.filter(pk__in=old).exclude(
            pk__in=task.exclude(current_run=None).values("current_run")
        ).delete()
    scheduling.start_run_if_due(run.task_id)


def _write_outcomes(task_id: UUID, changes: Changes) -> None:
    """One prepared statement for all rows; `bulk_update` takes about a millisecond for each."""
    quote = connection.ops.quote_name
    columns = ", ".join(f"{quote(name)} = %s" for name in (*OUTCOME_FIELDS, "changed_at"))
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    as_stored: dict[type, Callable[[Any], str]] = {list: json.dumps}
    if not connection.features.has_native_uuid_field:
        as_stored[UUID] = attrgetter("hex")
    rows = [
        [
            as_stored[type(each)](each) if type(each) in as_stored else each
            for each in (*values, now, photo_id, task_id)
        ]
        for photo_id, values in changes.items()
    ]
    still_here = "id = %s AND task_id = %s AND NOT is_hidden"
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {Photo._meta.db_table} SET {columns} WHERE {still_here}", rows)
