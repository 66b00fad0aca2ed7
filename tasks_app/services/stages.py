"""A run's three stages. Each is one job, which saves its result and queues the next."""

import time
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.utils.text import capfirst

from selection import photos as engine
from selection import pipeline
from selection.prefilter import Finding, Status, Verdict
from selection.results import StageReport, Viewpoints
from selection.task import TaskError, TaskSpec
from selection.wording import Message
from tasks_app.models import Handover, Job, Photo, Run, Task
from tasks_app.services import indexes, outcomes, queue
from tasks_app.services.leases import LeaseLost, finishing


def prefilter(job: Job) -> None:
    # The revision is read before the photos, so a change that this run misses calls for another.
    run = _run_of(job)
    task, started = run.task, time.perf_counter()
    photos = indexes.engine_photos(_ready_photos(task))
    verdicts = pipeline.run_prefilter(photos, task.spec())
    kept = len(pipeline.admitted(photos, verdicts))
    run.stages = [_report("prefilter", len(photos), kept, started)]
    run.revision, run.inputs_revision = task.revision, task.inputs_revision
    run.settings, run.is_fresh = task.spec().to_json(), task.wants_fresh_run
    with finishing(job):
        run.save()
        Handover(task=task, verdicts=_verdicts_to_json(verdicts)).save()
        queue.enqueue(Job.Kind.VIEWPOINTS, task=task, run=run)


def viewpoints(job: Job) -> None:
    run, started = _run_of(job), time.perf_counter()
    handover, photos, verdicts = _handed_over(run.task)
    found = pipeline.run_viewpoints(photos, TaskSpec.from_json(run.settings), verdicts)
    kept = run.stages[0]["out"]
    run.stages.append(_report("viewpoints", kept, kept, started))
    handover.viewpoints = asdict(found)
    with finishing(job):
        run.save(update_fields=["stages"])
        handover.save(update_fields=["viewpoints"])
        queue.enqueue(Job.Kind.VISUAL, task=run.task, run=run)


def visual(job: Job) -> None:
    run = _run_of(job)
    handover, photos, verdicts = _handed_over(run.task)
    found = handover.viewpoints or {}
    last = None if run.is_fresh else run.task.current_run
    try:
        selection = pipeline.run_visual(
            photos,
            TaskSpec.from_json(run.settings),
            verdicts,
            Viewpoints(
                found["clusters"], {int(k): each for k, each in found["silhouette"].items()}
            ),
            indexes.index_of(run.task_id),
            previous=last.picks if last and _same_goal(last, run) else (),
        )
    except TaskError as refusal:  # The method cannot take this task, so a retry would not help.
        with finishing(job):
            outcomes.stop_run(run, capfirst(refusal.problem))
        return
    changes = outcomes.changed_outcomes(run.task, selection)
    with finishing(job):
        outcomes.save_run(run, selection, changes)


def _run_of(job: Job) -> Run:
    run = Run.objects.select_related("task__current_run").filter(jobs=job).first()
    if run is None:
        raise LeaseLost
    return run


def _ready_photos(task: Task) -> QuerySet[Photo]:
    return task.photos.filter(is_ready=True, is_hidden=False)


def _same_goal(last: Run, run: Run) -> bool:
    """Earlier picks steady a run only while it is asked the same question."""
    return bool(last.settings == run.settings)


def _handed_over(task: Task) -> tuple[Handover, list[engine.Photo], dict[str, Verdict]]:
    handover = Handover.objects.get(task=task)
    judged = handover.verdicts
    photos = [each for each in indexes.engine_photos(_ready_photos(task)) if each.id in judged]
    return handover, photos, {each.id: _verdict_from_json(judged[each.id]) for each in photos}


def _report(name: str, photos_in: int, photos_out: int, started: float) -> dict[str, Any]:
    return StageReport(name, photos_in, photos_out, time.perf_counter() - started).to_json()


def _verdicts_to_json(verdicts: dict[str, Verdict]) -> dict[str, list[list[str]]]:
    return {
        photo_id: [[each.check, each.status, str(each.message)] for each in verdict.findings]
        for photo_id, verdict in verdicts.items()
    }


def _verdict_from_json(findings: list[list[str]]) -> Verdict:
    return Verdict(
        tuple(
            Finding(check, Status(status), Message("%(text)s", {"text": text}))
            for check, status, text in findings
        )
    )
