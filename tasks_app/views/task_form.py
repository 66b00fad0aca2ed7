"""Publishing and editing a task, and the page with its join link."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tasks_app import access
from tasks_app.access import Actor, Role, Scope
from tasks_app.forms import SUGGESTIONS, MovableTaskForm, TaskForm
from tasks_app.identity import actor_of
from tasks_app.models import Campaign, Task
from tasks_app.services import tasks
from tasks_app.services.basemaps import grid, library, place_search
from tasks_app.services.photos import removal
from tasks_app.services.results.sides import sides_of
from tasks_app.submissions import once

OPENING_M = 500


@login_required
@once
def new_task(request: HttpRequest) -> HttpResponse:
    actor, campaign = actor_of(request), None
    initial: dict[str, Any] = dict(SUGGESTIONS)
    if campaign_id := request.GET.get("campaign"):
        try:
            campaign = access.get_campaign(actor, UUID(campaign_id), Role.EDITOR)
        except ValueError:
            raise Http404 from None
        initial |= campaign.task_defaults()
    form = TaskForm(request.POST or None, initial=initial)
    if task := form.submit(actor, campaign=campaign):
        return redirect(campaign) if campaign else redirect("task-invite", task.pk)
    context = {"form": form, "campaign": campaign, "opening": opening_bounds(actor, campaign)}
    return _form_page(request, context)


def opening_bounds(actor: Actor, campaign: Campaign | None) -> list[float] | None:
    """The next place is likely to lie near the last one, or else on the uploaded map."""
    team = access.team_tasks(actor).filter(is_simulated=False)
    of_campaign = [campaign.tasks.all()] if campaign else []
    for earlier in (*of_campaign, team.filter(owner=actor.user), team):
        if last := earlier.values_list("lat", "lon").first():
            return grid.bounds_of(grid.box_around(*last, OPENING_M, OPENING_M))
    return library.uploaded().values_list("bounds", flat=True).first()


def _form_page(request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
    tools = {"has_buildings": library.with_buildings().exists(), "can_search": place_search.is_on()}
    return render(request, "tasks/form.html", context | tools)


@login_required
@once
def edit_task(request: HttpRequest, task_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    task = access.get_task(actor, task_id, Role.EDITOR)
    if request.POST.get("action") == "delete":
        access.require(actor, task, Role.OWNER)
        removal.remove_task(task)
        messages.success(request, f"Deleted {task.title}.")
        return redirect(task.campaign or "home")
    saved_sides = _sides_as_saved(task)  # Before the form writes what was typed into the task.
    data, is_owner = request.POST or None, access.role_in(actor, task) is Role.OWNER
    form = MovableTaskForm(data, task, actor) if is_owner else TaskForm(data, instance=task)
    if saved := form.submit(actor):
        close_if_asked(request, saved)
        return redirect(saved)
    context = {"form": form, "task": task, "campaign": task.campaign, "is_owner": is_owner}
    return _form_page(request, context | {"saved_sides": saved_sides})


def _sides_as_saved(task: Task) -> dict[str, Any]:
    sides = sides_of(task.spec())
    not_needed = [side.sector for side in sides if side.why_not_needed]
    return {"shape": task.shape, "count": len(sides), "notNeeded": not_needed}


def close_if_asked(request: HttpRequest, scope: Scope) -> None:
    """Close and Reopen are buttons of the form, so they come after saving what was typed."""
    if (action := request.POST.get("action")) in ("close", "reopen"):
        tasks.set_closed(scope, action == "close")


@login_required
def invite(request: HttpRequest, task_id: UUID) -> HttpResponse:
    return join_link_page(request, access.get_task(actor_of(request), task_id, Role.EDITOR))


@once
def join_link_page(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method == "POST":
        tasks.replace_join_link(scope)
        messages.success(request, "The old link no longer works. Those who have joined stay in.")
        return redirect(request.path)
    context = {"scope": scope, "join_url": request.build_absolute_uri(scope.join_path)}
    return render(request, "tasks/invite.html", context)
