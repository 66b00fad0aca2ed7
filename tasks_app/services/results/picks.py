"""A task's latest selection, as one audience may see it."""

from dataclasses import dataclass

from tasks_app.models import Run
from tasks_app.services.base import scheduling
from tasks_app.services.results.audiences import Audience


@dataclass(frozen=True)
class Picked:
    """`ids` and `files` hold the picks, best first. Before the first run, `run` is a blank one."""

    status: scheduling.Status
    run: Run
    budget: int | None
    ids: list[str]
    files: list[str]
    failure: str


def picked_for(audience: Audience) -> Picked:
    """The audience's task comes from `scheduling.refreshed`."""
    task = audience.task
    run = task.current_run or Run()
    shown = audience.photos.filter(pk__in=run.picks, is_hidden=False)
    file_of = {str(pk): file for pk, file in shown.values_list("pk", "file")}
    ids = [pick for pick in run.picks if pick in file_of]
    failed = task.last_run_failed and audience.is_team and task.runs.exclude(error="").first()
    files, failure = [file_of[pick] for pick in ids], failed.error if failed else ""
    return Picked(scheduling.status_of(task), run, task.budget, ids, files, failure)
