"""The page where a volunteer is guided, takes or picks photos, and follows them."""

from typing import Any
from uuid import UUID

from django.db.models import Max, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from selection.metadata.sidecars import SIDECAR_SUFFIXES
from selection.metadata.tracks import TRACK_SUFFIX
from tasks_app import access, questions
from tasks_app.access import Role, Scope
from tasks_app.api import briefing, keep_out
from tasks_app.api.task_serializers import CoverageSerializer
from tasks_app.identity import actor_of
from tasks_app.models import Proposal, Task
from tasks_app.services.basemaps import library
from tasks_app.services.findings import recording
from tasks_app.services.people import volunteers
from tasks_app.services.results import coverage
from tasks_app.templatetags.modules import module_urls
from tasks_app.views.volunteer_install import manifest_of

LATEST_JOINED = 12
MAIN_SCRIPT = "js/volunteer/contribute.js"
# Scripts that the page loads only when its task needs them.
PARTS = {
    "questions": "js/volunteer/reports/questions.js",
    "place": "js/volunteer/reports/place.js",
    "reference": "js/volunteer/adding/reference.js",
    "kept-map": "js/volunteer/kept-map.js",
}
LIMITS = {
    "briefed": briefing.MOST_TASKS,
    "number": questions.MAX_NUMBER,
    "text": questions.MAX_TEXT_LENGTH,
    "title": Proposal._meta.get_field("title").max_length,
    "photos": recording.MAX_PHOTOS,
}


@require_safe
def contribute(request: HttpRequest, **named: Any) -> HttpResponse:
    """The page's script does the joining, so that a chat app's link preview joins no one."""
    scope = _scope_named(request, **named)
    if scope is None:
        context = {"joined": joined_scopes(request)}
        return render(request, "volunteer/old_link.html", context, status=404)
    return _page(request, scope, named.get("token"))


@require_safe
def manifest(request: HttpRequest, **named: Any) -> HttpResponse:
    scope = _scope_named(request, **named)
    if scope is None:
        raise Http404
    return manifest_of(scope, request.path.removesuffix("manifest.json"))


def _scope_named(
    request: HttpRequest,
    token: str = "",
    task_id: UUID | None = None,
    campaign_id: UUID | None = None,
) -> Scope | None:
    actor = actor_of(request)
    try:
        if task_id:
            return access.get_task_to_join(actor, task_id)
        if campaign_id:
            return access.get_campaign_to_join(actor, campaign_id)
    except Http404:
        return None  # Its own page, unlike the usual one, offers the photos left on the device.
    return volunteers.scope_with_token(token)


def joined_scopes(request: HttpRequest) -> list[Scope]:
    joined = access.volunteering(actor_of(request))
    latest = joined.select_related("task", "campaign").order_by("-joined_at")[:LATEST_JOINED]
    return list(dict.fromkeys(scope for each in latest if (scope := each.task or each.campaign)))


def _page(request: HttpRequest, scope: Scope, token: str | None) -> HttpResponse:
    actor, kind = actor_of(request), str(scope._meta.model_name)
    task = scope if isinstance(scope, Task) else None
    agreed = access.participations(actor.volunteer, scope).filter(agreed_licence=scope.licence)
    context = {
        "scope": scope,
        "main_script": MAIN_SCRIPT,
        "is_for_volunteers": True,
        "agreed": agreed.exists(),
        "nickname": volunteers.credit_of(actor),
        "is_on_team": access.role_in(actor, scope) >= Role.VIEWER,
        "is_closed": bool(scope.closed_since),
        "page": {
            "isEditor": access.role_in(actor, scope) >= Role.EDITOR,
            "apiUrl": f"/api/v1/{kind}s/{scope.pk}/",
            "join": {"token": token} if token else {kind: scope.pk},
            "rejoin": {kind: scope.pk},
            "licence": scope.licence,
            "worker": reverse("volunteer-worker"),
            "selectedOnly": bool(task and task.originals == Task.Originals.SELECTED),
            "sidecarSuffixes": [*SIDECAR_SUFFIXES, TRACK_SUFFIX],
            "task": task and {"id": task.pk, "title": task.title},
            "briefing": briefing.briefing_on([task] if task else []),
            "keepOut": keep_out.areas_of(scope),
            "hasUploadedMap": library.uploaded().exists(),
            "parts": {name: _files_of(entry) for name, entry in PARTS.items()},
            "limits": LIMITS,
            **_place_of(scope),
        },
    }
    return render(request, "volunteer/contribute.html", context)


def _files_of(part: str) -> list[str]:
    """Those that the page does not load anyway. The first is the one to import."""
    return [url for url in module_urls(part) if url not in module_urls(MAIN_SCRIPT)]


def _place_of(scope: Scope) -> dict[str, Any]:
    if isinstance(scope, Task):
        return {"coverage": CoverageSerializer(coverage.of_task(scope)).data}
    edges = scope.tasks.aggregate(s=Min("lat"), w=Min("lon"), n=Max("lat"), e=Max("lon"))
    south, west, north, east = edges.values()
    return {"bounds": None if south is None else [[south, west], [north, east]]}
