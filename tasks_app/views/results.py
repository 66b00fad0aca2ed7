"""A task's map: with its photos for the team and for those it is shared with, else without."""

from typing import Any
from uuid import UUID

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from selection.task import Purpose
from tasks_app import access
from tasks_app.access import Role
from tasks_app.identity import actor_of
from tasks_app.models.joinable import Licence
from tasks_app.services.results import audiences
from tasks_app.services.results.audiences import Audience
from tasks_app.views.publishing import public_page


@require_safe
@never_cache
def results(request: HttpRequest, task_id: UUID, *, as_map: bool = False) -> HttpResponse:
    actor = actor_of(request)
    try:
        task = access.get_task(actor, task_id, Role.ONLOOKER)
    except Http404:
        if actor.user:
            raise
        return redirect_to_login(request.get_full_path())  # Whether or not the task exists.
    role, audience = access.role_in(actor, task), audiences.audience_of(actor, task)
    api = f"/api/v1/tasks/{task.pk}/"
    context = {"task": task, "can_contribute": role is not Role.VIEWER and not task.closed_since}
    if audience is None:
        page = {"api": api, "target": [task.lat, task.lon]}
        return render(request, "results/coverage.html", context | {"page": page})
    if not (audience.is_team or as_map or task.is_simulated):  # The demo is there to show the map.
        return public_page(request, audience, can_contribute=bool(context["can_contribute"]))
    pictures = "/api/v1/photos/" if audience.is_team else "/api/v1/blurred/"
    context |= _context(audience, api, pictures, can_edit=role >= Role.EDITOR)
    return render(request, "results/results.html", context)


@require_safe
@never_cache
def shared_map(request: HttpRequest, token: str) -> HttpResponse:
    api = f"/api/v1/shared/{token}/"
    context = _context(audiences.audience_of_link(token), api, f"{api}photos/", can_edit=False)
    response = render(request, "results/results.html", context | {"is_shared": True})
    response.headers["X-Robots-Tag"] = "noindex"
    return response


def _context(audience: Audience, api: str, pictures: str, *, can_edit: bool) -> dict[str, Any]:
    task = audience.task
    page = {
        "api": api,
        "pictures": pictures,
        "target": [task.lat, task.lon],
        "isTeam": audience.is_team,
        "canEdit": can_edit,
        "period": task.period if task.purpose == Purpose.TIME_SERIES else None,
        "licences": {value: str(label) for value, label in Licence.choices},
    }
    publishes = access.publishes_photos(task)
    return {"task": task, "page": page, "publishes_photos": publishes}
