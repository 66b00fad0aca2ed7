"""The printable report of a task or a campaign."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from selection.records import Source
from selection.results import Outcome
from selection.wording import clock
from tasks_app import access
from tasks_app.access import Role, Scope
from tasks_app.exports.contents import Export, Which
from tasks_app.exports.plan import Plan, campaign_plan, task_plan
from tasks_app.exports.rows import Row
from tasks_app.identity import actor_of
from tasks_app.models import Campaign
from tasks_app.models.joinable import Licence
from tasks_app.models.photo import OUTCOME_LABELS
from tasks_app.services.results import progress
from tasks_app.services.results.progress import TaskProgress

POSITION_NOTES: dict[str | None, str] = {Source.BROWSER: "from the browser", Source.TYPED: "typed"}
# Some browsers leave lazy pictures out of a print, so only a very long report has them.
MAX_EAGER_PICTURES = 600
# Past this, a campaign's report lists its tasks, and each task's own report has the pictures.
MAX_PICTURES = 2000


@dataclass(frozen=True)
class Caption:
    """A photo, with those of its facts that need putting into words."""

    row: Row
    side: str | None
    period_start: str
    taken: str | None
    place_note: str | None
    licence: str
    outcome: str


@dataclass(frozen=True)
class Section:
    """A task. With no `plan`, it is only a line in its campaign's table."""

    number: int
    progress: TaskProgress
    plan: Plan | None = None
    picks: Sequence[Caption] = ()
    others: Sequence[Caption] = ()
    outcomes: Sequence[tuple[str, int]] = ()
    starts: str | None = None
    ends: str | None = None


@login_required
@require_safe
def task_report(request: HttpRequest, task_id: UUID) -> HttpResponse:
    return _report(request, access.get_task(actor_of(request), task_id, Role.VIEWER))


@login_required
@require_safe
def campaign_report(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    return _report(request, access.get_campaign(actor_of(request), campaign_id, Role.VIEWER))


def _report(request: HttpRequest, scope: Scope) -> HttpResponse:
    export = Export(scope, Which.ALL if request.GET.get("photos") == Which.ALL else Which.SELECTED)
    is_campaign = isinstance(scope, Campaign)
    is_brief = is_campaign and export.photos().count() > MAX_PICTURES
    photos: dict[str | None, list[Row]] = defaultdict(list)
    for photo in [] if is_brief else export.rows():
        photos[photo.task_id].append(photo)
    outcomes = {} if is_brief else _outcome_counts(scope)
    # By name, so that the plan's numbers run as the requester's own ids do.
    tasks = sorted(export.tasks, key=lambda each: progress.name_order(each.task))
    sections = [
        _in_detail(number, each, photos[str(each.task.pk)], outcomes[each.task.pk])
        if not is_campaign or (each.photos and not is_brief)
        else Section(number, each)
        for number, each in enumerate(tasks, 1)
    ]
    context: dict[str, object] = {
        "scope": scope,
        "is_closed": scope.is_closed if is_campaign else tasks[0].is_closed,
        "sections": sections,
        "lists_all": export.which is Which.ALL,
        "is_brief": is_brief,
        "made_at": clock(timezone.now()),
        "is_lazy": sum(each.selected for each in tasks) > MAX_EAGER_PICTURES,
        "is_simulated": any(each.task.is_simulated for each in tasks),
    }
    if not isinstance(scope, Campaign):
        return render(request, "report/task.html", context | {"section": sections[0]})
    context |= {
        "totals": progress.totals(scope, [each.standing() for each in tasks]),
        "plan": tasks and campaign_plan(tasks),
        "unsorted": _captions(photos[None], None),
    }
    return render(request, "report/campaign.html", context)


def _in_detail(
    number: int, each: TaskProgress, photos: list[Row], counts: dict[str, int]
) -> Section:
    picks = [photo for photo in photos if photo.outcome == Outcome.SELECTED]
    spec = each.coverage.spec
    return Section(
        number,
        each,
        plan=task_plan(each, picks),
        picks=_captions(picks, each),
        others=_captions([photo for photo in photos if photo.outcome != Outcome.SELECTED], each),
        outcomes=[(OUTCOME_LABELS[name], counts[name]) for name in Outcome if name in counts],
        starts=clock(spec.starts_at) if spec.starts_at else None,
        ends=clock(spec.ends_at) if spec.ends_at else None,
    )


def _captions(photos: list[Row], home: TaskProgress | None) -> list[Caption]:
    """Photos in the tray have no `home`, so their times stay as their cameras gave them."""
    zone, sides = (home.task.zone, home.coverage.sides) if home else (None, [])
    side_names = {(side.band, side.sector): side.full_name for side in sides}

    def caption(photo: Row) -> Caption:
        taken = datetime.fromisoformat(photo.taken_at) if photo.taken_at else None
        period = photo.period or ""
        return Caption(
            photo,
            side=None if photo.sector is None else side_names.get((photo.band, photo.sector)),
            period_start=clock(datetime.fromisoformat(period)) if "T" in period else period,
            taken=clock(taken.astimezone(zone or taken.tzinfo)) if taken else None,
            place_note=POSITION_NOTES.get(photo.position_source),
            licence=str(Licence(photo.licence).label),
            outcome=OUTCOME_LABELS[photo.outcome],
        )

    return [caption(photo) for photo in photos]


def _outcome_counts(scope: Scope) -> dict[UUID | None, dict[str, int]]:
    counts: dict[UUID | None, dict[str, int]] = defaultdict(dict)
    photos = access.photos_in(scope).filter(is_hidden=False)
    for task_id, outcome, count in photos.values_list("task", "outcome").annotate(Count("pk")):
        counts[task_id][outcome] = count
    return counts
