"""A campaign's pages. The board, the import and the tray fill themselves from the API."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_safe

from tasks_app import access
from tasks_app.access import Role
from tasks_app.identity import actor_of
from tasks_app.models import Membership, Task
from tasks_app.services.photos import removal
from tasks_app.submissions import once
from tasks_app.views.campaigns_form import CampaignForm
from tasks_app.views.task_form import close_if_asked, join_link_page

TABS = (
    ("Board", "campaign-board", Role.VIEWER),
    ("Assess", "campaign-assess", Role.VIEWER),
    ("Tray", "campaign-tray", Role.VIEWER),
    ("Import", "campaign-import", Role.EDITOR),
)
UNDER_MORE = (
    ("Settings", "campaign-edit", Role.EDITOR),
    ("Team", "campaign-team", Role.VIEWER),
    ("Share and connect", "campaign-share", Role.VIEWER),
    ("Questions", "campaign-questions", Role.EDITOR),
    ("Proposed places", "campaign-places", Role.EDITOR),
    ("Keep-out areas", "campaign-keep-out", Role.EDITOR),
    ("Webhooks", "campaign-webhooks", Role.OWNER),
)


@login_required
@once
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(request.POST or None)
    if campaign := form.save_campaign(actor_of(request).user):
        return redirect("campaign-import", campaign.pk)
    return render(request, "campaigns/form.html", {"form": form})


@login_required
@once
def edit_campaign(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    context = page_context(request, campaign_id, Role.EDITOR)
    campaign = context["campaign"]
    if request.POST.get("action") == "delete":
        access.require(actor_of(request), campaign, Role.OWNER)
        removal.remove_campaign(campaign)
        messages.success(request, f"Deleted {campaign.title}.")
        return redirect("home")
    form = CampaignForm(request.POST or None, campaign)
    if saved := form.save_campaign(campaign.owner):
        close_if_asked(request, saved)
        count = form.changed_tasks
        changed = f" {count} task{pluralize(count)} changed too." if count else ""
        messages.success(request, f"Saved.{changed}")
        return redirect(campaign)
    return render(request, "campaigns/form.html", context | {"form": form})


@login_required
@require_safe
def page(request: HttpRequest, campaign_id: UUID, template: str, needed: Role) -> HttpResponse:
    return render(request, f"campaigns/{template}.html", page_context(request, campaign_id, needed))


@login_required
def invite(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    return join_link_page(request, access.get_campaign(actor_of(request), campaign_id, Role.EDITOR))


def page_context(request: HttpRequest, campaign_id: UUID, needed: Role) -> dict[str, Any]:
    actor = actor_of(request)
    campaign = access.get_campaign(actor, campaign_id, needed)
    role = access.role_in(actor, campaign)
    tabs, more = (
        [(label, reverse(name, args=[campaign.pk])) for label, name, low in pages if role >= low]
        for pages in (TABS, UNDER_MORE)
    )
    return {
        "campaign": campaign,
        "tabs": tabs,
        "more": more,
        "is_under_more": request.path in dict(more).values(),
        "can_edit": role >= Role.EDITOR,
        "is_owner": role is Role.OWNER,
        "data": {
            "api": f"/api/v1/campaigns/{campaign.pk}/",
            "page": campaign.get_absolute_url(),
            "canEdit": role >= Role.EDITOR,
            "isOwner": role is Role.OWNER,
            "user": request.user.pk,
            "founder": campaign.owner_id,
            "priorities": Task.Priority.labels,
            "roles": Membership.Role.choices,
        },
    }
