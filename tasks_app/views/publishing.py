"""Pages for the public: a task's gallery, its embed, and a station's printed sign."""

from typing import Any
from uuid import UUID

from csp.decorators import csp_replace
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from selection.task import Purpose
from tasks_app import access
from tasks_app.access import Role
from tasks_app.identity import actor_of
from tasks_app.services.photos import references
from tasks_app.services.results import audiences, gallery
from tasks_app.services.results.audiences import Audience

PHOTOS_ON_A_PAGE = 48
REFERENCE_CHOICES = 60


@require_safe
@never_cache
def shared(request: HttpRequest, token: str) -> HttpResponse:
    return _by_link(request, token, "publishing/public.html")


@require_safe
@never_cache
@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})  # type: ignore[arg-type]
def embed(request: HttpRequest, token: str) -> HttpResponse:
    """The one page that another site may frame. It is the same for everyone, and has no form."""
    return _by_link(request, token, "publishing/embed.html")


def public_page(request: HttpRequest, audience: Audience, *, can_contribute: bool) -> HttpResponse:
    """At the address of a public task that publishes its photos."""
    task = audience.task
    api, address = reverse("api-task", args=[task.pk]), task.get_absolute_url()
    context = _context(request, audience, address, api, "/api/v1/blurred/")
    return render(request, "publishing/public.html", context | {"can_contribute": can_contribute})


def _by_link(request: HttpRequest, token: str, template: str) -> HttpResponse:
    audience = audiences.audience_of_link(token)
    task, api = audience.task, f"/api/v1/shared/{token}/"
    context = _context(request, audience, reverse("shared", args=[token]), api, f"{api}photos/")
    # A private task's join link would let anyone in, so it is never on the page.
    context["can_contribute"] = task.is_public and not task.closed_since
    response = render(request, template, context)
    response.headers["X-Robots-Tag"] = "noindex"
    return response


def _context(
    request: HttpRequest, audience: Audience, address: str, api: str, pictures: str
) -> dict[str, Any]:
    task = audience.task
    pages = Paginator(gallery.photos_of(audience), PHOTOS_ON_A_PAGE)
    photos = pages.get_page(request.GET.get("page"))
    return {
        "task": task,
        "photos": photos,
        "credits": gallery.credits_of(audience),
        "is_open": not task.closed_since,
        "address": address,
        "site": request.build_absolute_uri("/").rstrip("/"),
        "page": {
            "api": api,
            "pictures": pictures,
            "isSeries": task.purpose == Purpose.TIME_SERIES and photos.number == 1,
        },
    }


@require_safe
@never_cache
@login_required
def sign(request: HttpRequest, station_id: UUID) -> HttpResponse:
    task = access.get_task(actor_of(request), station_id, Role.EDITOR)
    if not task.station:
        raise Http404
    shown = gallery.photos_of(Audience(task, task.photos.filter(is_hidden=False), is_team=True))
    reference = shown.filter(is_reference=True).first()
    context = {
        "task": task,
        "join_url": request.build_absolute_uri(task.join_path),
        "reference_url": references.reference_urls([task]).get(task.pk),
        "reference": reference,
        "choices": shown.filter(is_excluded=False)[:REFERENCE_CHOICES],
        "page": {"api": reverse("api-task", args=[task.pk])},
    }
    return render(request, "publishing/sign.html", context)
