"""The requester's tasks and campaigns, each with how far it has come."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from selection.task import TASK_FIELDS
from tasks_app import access
from tasks_app.identity import actor_of
from tasks_app.models import Campaign, Task
from tasks_app.search import containing
from tasks_app.services.publishing import progress
from tasks_app.services.results import coverage

TASKS_PER_PAGE = 24
CAMPAIGNS_PER_PAGE = 12


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    if actor.user is None:
        demo = access.public_tasks().filter(is_simulated=True).first()
        return redirect(demo or "/explore/")
    search = request.GET.get("q", "").replace("\0", "").strip()
    tasks = access.team_tasks(actor).select_related("current_run", "campaign")
    titled = containing("title", search)
    tasks = tasks.filter(titled) if search else tasks.filter(campaign=None)
    campaigns = access.team_campaigns(actor).filter(titled)
    lists: list[Paginator[Any]] = [
        Paginator(tasks, TASKS_PER_PAGE),
        Paginator(campaigns, CAMPAIGNS_PER_PAGE),
    ]
    # The two lists turn their pages together, and the shorter one runs out first.
    page = max(lists, key=lambda each: each.num_pages).get_page(request.GET.get("page"))
    tasks_here, campaigns_here = (
        list(each.page(page.number)) if page.number <= each.num_pages else [] for each in lists
    )
    sides = coverage.of_tasks(tasks_here)
    context = {
        "search": search,
        "page": page,
        "tasks": [(task, sides[task.pk], progress.is_closed(task)) for task in tasks_here],
        "campaigns": _with_progress(campaigns_here),
    }
    return render(request, "home.html", context)


def _with_progress(campaigns: Collection[Campaign]) -> list[tuple[Campaign, int, int]]:
    """Each campaign, how many of its tasks are covered, and how many it has."""
    rows = Task.objects.filter(campaign__in=campaigns).select_related("current_run")
    tasks = list(
        rows.only(
            *TASK_FIELDS, "timezone", "campaign", "current_run__coverage", "current_run__picks"
        )
    )
    sides = coverage.of_tasks(tasks)
    total = Counter(task.campaign_id for task in tasks)
    covered = Counter(task.campaign_id for task in tasks if sides[task.pk].is_covered)
    return [(each, covered[each.pk], total[each.pk]) for each in campaigns]
