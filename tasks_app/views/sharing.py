"""A campaign's Share page, and the page that its shared link opens."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tasks_app.access import Role
from tasks_app.exports.live import GEOMETRIES
from tasks_app.services.campaigns import sharing
from tasks_app.services.findings import forms
from tasks_app.views.campaigns import page_context


@login_required
@require_safe
def share_page(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    context = page_context(request, campaign_id, Role.VIEWER)
    campaign = context["campaign"]
    tasks = campaign.tasks.order_by()
    kinds = [name for name in ("footprints", "lines") if tasks.filter(GEOMETRIES[name]).exists()]
    is_mixed = len(kinds) + tasks.filter(shape__isnull=True).exists() > 1
    context["data"]["geometries"] = ["points", *kinds] if is_mixed else []
    context |= {"questions": forms.questions_of(campaign), "hours": range(24)}
    return render(request, "campaigns/share.html", context)


@require_safe
@never_cache
def shared_page(request: HttpRequest, token: str) -> HttpResponse:
    link = sharing.opened(token)
    context = {
        "campaign": link.campaign,
        "is_simulated": link.campaign.tasks.filter(is_simulated=True).exists(),
        "data": {"api": f"/api/v1{link.get_absolute_url()}"},
    }
    response = render(request, "campaigns/shared.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response
