"""The printable report of a task or a campaign."""

from collections import defaultdict
from datetime import datetime, tzinfo
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from selection.records import Source
from selection.results import Outcome
from selection.sectors import STEEP_PITCH_DEG
from selection.wording import clock
from tasks_app import access
from tasks_app.access import Role, Scope
from tasks_app.exports import plan
from tasks_app.exports.contents import Export, Row, Which
from tasks_app.identity import actor_of
from tasks_app.models import Campaign
from tasks_app.models.joinable import Licence
from tasks_app.models.photo import OUTCOME_LABELS
from tasks_app.services.results import progress

POSITION_NOTES = {Source.BROWSER: "from the browser", Source.TYPED: "typed"}
# Some browsers leave lazy pictures out of a print, so only a very long report has them.
MAX_EAGER_PICTURES = 600
# Past this, a campaign's report lists its tasks, and each task's own report has the pictures.
MAX_PICTURES = 2000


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
    zones = {str(each.task.pk): each.task.zone for each in export.tasks}
    for photo in [] if is_brief else export.rows():
        photos[photo["task_id"]].append(_in_words(photo, zones.get(photo["task_id"])))
    outcomes, sections = {} if is_brief else _outcome_counts(scope), []
    # By name, so that the plan's numbers run as the requester's own ids do.
    tasks = sorted(export.tasks, key=lambda each: progress.name_order(each.task))
    for number, each in enumerate(tasks, 1):
        section: dict[str, Any] = {"number": number, "progress": each}
        if not is_campaign or (each.photos and not is_brief):
            section |= _details(each, photos[str(each.task.pk)], outcomes[each.task.pk])
        sections.append(section)
    context: dict[str, Any] = {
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
        "plan": tasks and plan.campaign_plan(tasks),
        "unsorted": photos[None],
    }
    return render(request, "report/campaign.html", context)


def _details(
    each: progress.TaskProgress, photos: list[Row], outcomes: dict[str, int]
) -> dict[str, Any]:
    picks = [photo for photo in photos if photo["outcome"] == Outcome.SELECTED]
    spec = each.coverage.spec
    labels = {(side.band, side.sector): side.full_name for side in each.coverage.sides}
    return {
        "plan": plan.task_plan(each, picks),
        "picks": [pick | {"side": labels.get((pick["band"], pick["sector"]))} for pick in picks],
        "others": [photo for photo in photos if photo["outcome"] != Outcome.SELECTED],
        "outcomes": [
            (OUTCOME_LABELS[name], outcomes[name]) for name in Outcome if name in outcomes
        ],
        "starts": spec.starts_at and clock(spec.starts_at),
        "ends": spec.ends_at and clock(spec.ends_at),
    }


def _in_words(photo: Row, zone: tzinfo | None) -> Row:
    """A photo in the tray has no place, and so no `zone`."""
    taken = photo["taken_at"] and datetime.fromisoformat(photo["taken_at"])
    period = photo["period"] or ""
    return photo | {
        "period_start": clock(datetime.fromisoformat(period)) if "T" in period else period,
        "taken": taken and clock(taken.astimezone(zone or taken.tzinfo)),
        "place": None if photo["lat"] is None else "{lat:.6f}, {lon:.6f}".format_map(photo),
        "is_from_above": (photo["pitch_deg"] or 0) < -STEEP_PITCH_DEG,
        "place_note": POSITION_NOTES.get(photo["position_source"]),
        "licence": Licence(photo["licence"]).label,
        "outcome_label": OUTCOME_LABELS[photo["outcome"]],
    }


def _outcome_counts(scope: Scope) -> dict[UUID | None, dict[str, int]]:
    counts: dict[UUID | None, dict[str, int]] = defaultdict(dict)
    photos = access.photos_in(scope).filter(is_hidden=False)
    for task_id, outcome, count in photos.values_list("task", "outcome").annotate(Count("pk")):
        counts[task_id][outcome] = count
    return counts
