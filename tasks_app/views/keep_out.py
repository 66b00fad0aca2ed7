"""The page on which an editor draws the areas that volunteers are kept out of."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tasks_app import access
from tasks_app.access import Role, Scope
from tasks_app.identity import actor_of
from tasks_app.views.task_form import opening_bounds


@login_required
@require_safe
def of_task(request: HttpRequest, task_id: UUID) -> HttpResponse:
    return _page(request, access.get_task(actor_of(request), task_id, Role.EDITOR))


@login_required
@require_safe
def of_campaign(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    return _page(request, access.get_campaign(actor_of(request), campaign_id, Role.EDITOR))


def _page(request: HttpRequest, scope: Scope) -> HttpResponse:
    targets = list(access.tasks_in(scope).values("lat", "lon", "shape"))
    data = {
        "api": f"/api/v1/{scope._meta.model_name}s/{scope.pk}/",
        "page": scope.get_absolute_url(),
        "targets": targets,
        "opening": None if targets else opening_bounds(actor_of(request), None),
    }
    return render(request, "tasks/keep_out.html", {"scope": scope, "data": data})
