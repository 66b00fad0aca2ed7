"""The pages for questions, assessing, proposed places and webhooks. Scripts fill them."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from tasks_app import access
from tasks_app.access import Role
from tasks_app.identity import actor_of
from tasks_app.models import Webhook
from tasks_app.questions import KIND_LABELS, MAX_LABEL_LENGTH, MAX_TEXT_LENGTH, WITH_CHOICES
from tasks_app.views.campaigns import page_context
from tasks_app.views.task_form import opening_bounds

TASK_TABS = (
    ("Photos", "task", Role.VIEWER),
    ("Assess", "task-assess", Role.VIEWER),
    ("Questions", "task-questions", Role.EDITOR),
    ("Webhooks", "task-webhooks", Role.OWNER),
)
TERMS = {
    "kinds": list(KIND_LABELS.items()),
    "withChoices": WITH_CHOICES,
    "maxLabel": MAX_LABEL_LENGTH,
    "maxText": MAX_TEXT_LENGTH,
    "events": dict(Webhook.Event.choices),
}


@login_required
@require_safe
def of_campaign(request: HttpRequest, campaign_id: UUID, name: str, needed: Role) -> HttpResponse:
    context = page_context(request, campaign_id, needed)
    frame = {"scope": context["campaign"], "layout": "campaigns/layout.html"}
    if name == "places":
        frame["opening"] = opening_bounds(actor_of(request), context["campaign"])
    return _page(request, name, context | frame)


@login_required
@require_safe
def of_task(request: HttpRequest, task_id: UUID, name: str, needed: Role) -> HttpResponse:
    actor = actor_of(request)
    task = access.get_task(actor, task_id, needed)
    if task.campaign_id and name != "questions":  # Only its form can be its own.
        return redirect(f"{reverse(f'campaign-{name}', args=[task.campaign_id])}?task={task.pk}")
    role = access.role_in(actor, task)
    context = {
        "scope": task,
        "task": task,
        "layout": "findings/task_layout.html",
        "can_edit": role >= Role.EDITOR,
        "tabs": [
            (label, reverse(url, args=[task.pk])) for label, url, low in TASK_TABS if role >= low
        ],
        "data": {
            "api": f"/api/v1/tasks/{task.pk}/",
            "page": task.get_absolute_url(),
            "task": task.pk,
            "canEdit": role >= Role.EDITOR,
        },
    }
    return _page(request, name, context)


def _page(request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    return render(request, f"findings/{name}.html", context | {"terms": TERMS})
