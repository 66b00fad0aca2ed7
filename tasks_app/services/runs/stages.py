"""A run's three stages. Each is one job, which saves its result and queues the next."""

import time
from dataclasses import replace
from typing import Any

from django.db.models import Q
from django.utils.text import capfirst

from selection import photos as engine
from selection import pipeline
from selection.prefilter import Finding, Status, Verdict
from selection.results import StageReport, Viewpoints
from selection.task import TaskError, TaskSpec
from selection.wording import Message
from tasks_app.models import Handover, Job, Run, Task
from tasks_app.services.base import indexes
from tasks_app.services.base.indexes import Judged
from tasks_app.services.base.jobs import queue
from tasks_app.services.base.jobs.leases import LeaseLost, finishing
from tasks_app.services.photos.neighbours import footprints_near
from tasks_app.services.runs import outcomes, without_model

# A run that takes in more new photos than both of these chooses afresh.
FEW_PHOTOS = 3
FEW_PHOTOS_SHARE = 0.05


def prefilter(job: Job) -> None:
    # The revision is read before the photos, so a change that this run misses calls for another.
    run = _run_of(job)
    task, started = run.task, time.perf_counter()
    photos = _photos_of(task)
    judged = _judged(task, photos, pipeline.run_prefilter(photos, task.spec()))
    kept = len(pipeline.admitted(judged.photos, judged.verdicts))
    run.stages = [_report("prefilter", len(judged.photos), kept, started)]
    run.revision, run.inputs_revision = task.revision, task.inputs_revision
    run.settings, run.is_fresh = task.spec().to_json(), task.wants_fresh_run
    handover = Handover(task=task, verdicts=_verdicts_to_json(judged.verdicts))
    with finishing(job):
        run.save()
        handover.save()
        queue.enqueue(Job.Kind.VIEWPOINTS, task=task, run=run)
    indexes.warm(task.pk).judged = judged


def viewpoints(job: Job) -> None:
    run, started = _run_of(job), time.perf_counter()
    _, photos, verdicts = _handed_over(run)
    found = pipeline.run_viewpoints(photos, TaskSpec.from_json(run.settings), verdicts)
    kept = run.stages[0]["out"]
    run.stages.append(_report("viewpoints", kept, kept, started))
    handed_on = {"clusters": found.clusters, "silhouette": found.silhouette}
    with finishing(job):
        run.save(update_fields=["stages"])
        Handover.objects.filter(task=run.task).update(viewpoints=handed_on)
        queue.enqueue(Job.Kind.VISUAL, task=run.task, run=run)


def visual(job: Job) -> None:
    run = _run_of(job)
    _, photos, verdicts = _handed_over(run)
    found: Any = Handover.objects.values_list("viewpoints", flat=True).get(task=run.task)
    silhouette = {int(k): score for k, score in found["silhouette"].items()}
    try:
        selection = pipeline.run_visual(
            photos,
            replace(TaskSpec.from_json(run.settings), neighbours=footprints_near(run.task)),
            verdicts,
            Viewpoints(found["clusters"], silhouette),
            indexes.index_of(run.task_id),
            previous=_steadying_picks(run),
        )
    except TaskError as refusal:  # The method cannot take this task, so a retry would not help.
        with finishing(job):
            outcomes.stop_run(run, capfirst(refusal.problem))
        return
    run.lacked_model = bool(selection.picks) and without_model.is_missed_by(run)
    changes = outcomes.changed_outcomes(run.task, selection)
    with finishing(job):
        outcomes.save_run(run, selection, changes)


def _run_of(job: Job) -> Run:
    run = Run.objects.select_related("task__current_run").filter(jobs=job).first()
    if run is None:
        raise LeaseLost
    return run


def _photos_of(task: Task) -> list[engine.Photo]:
    """Those that a worker has decoded, and those that are only a record so far."""
    photos = task.photos.filter(Q(is_ready=True) | Q(original="", preview=""), is_hidden=False)
    return indexes.engine_photos(photos)


def _judged(task: Task, photos: list[engine.Photo], verdicts: dict[str, Verdict]) -> Judged:
    """Leaves out the photos that pass Stage I but whose picture has not arrived."""
    bare = [each for each in photos if not each.sha256]
    waiting = {each.id for each in pipeline.admitted(bare, verdicts)}
    photos = [each for each in photos if each.id not in waiting]
    return Judged(task.inputs_revision, photos, {each.id: verdicts[each.id] for each in photos})


def _steadying_picks(run: Run) -> list[str]:
    """The last run's picks, if it had the same settings and nearly the same photos."""
    last = run.task.current_run
    if run.is_fresh or last is None or last.settings != run.settings:
        return []
    before, now = last.stages[0]["out"], run.stages[0]["out"]
    return [] if now - before > max(FEW_PHOTOS, FEW_PHOTOS_SHARE * before) else list(last.picks)


def _handed_over(run: Run) -> Judged:
    """Stage I's result: from memory when it ran in this process and nothing has changed since."""
    task, warm = run.task, indexes.warm(run.task_id)
    held = warm.judged
    if held and held.inputs_revision == run.inputs_revision == task.inputs_revision:
        return held
    stored = Handover.objects.values_list("verdicts", flat=True).get(task=task)
    photos = [each for each in _photos_of(task) if each.id in stored]
    judged = _judged(
        task, photos, {each.id: _verdict_from_json(stored[each.id]) for each in photos}
    )
    if run.inputs_revision == task.inputs_revision:
        warm.judged = judged
    return judged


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
