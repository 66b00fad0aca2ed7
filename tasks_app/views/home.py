"""The requester's tasks and campaigns, each with how far it has come."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from tasks_app import access
from tasks_app.access import Actor
from tasks_app.identity import actor_of
from tasks_app.search import containing, with_attribute
from tasks_app.services.results import coverage, tallies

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
    if search:
        tasks = tasks.filter(
            titled | containing("reference", search) | with_attribute(tasks, search)
        )
    else:
        tasks = tasks.filter(campaign=None)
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
    sides, counts = coverage.of_tasks(tasks_here), tallies.of_campaigns(campaigns_here)
    context = {
        "search": search,
        "page": page,
        "has_only_the_demo": not search and _has_only_the_demo(actor),
        "tasks": [(task, sides[task.pk]) for task in tasks_here],
        "campaigns": [(campaign, counts[campaign.pk]) for campaign in campaigns_here],
    }
    return render(request, "home.html", context)


def _has_only_the_demo(actor: Actor) -> bool:
    tasks = access.team_tasks(actor)
    return tasks.exists() and not tasks.filter(is_simulated=False).exists()
