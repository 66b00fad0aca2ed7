from django.urls import URLPattern, path

from tasks_app.access import Role
from tasks_app.api import webhooks
from tasks_app.api.findings import assessing, findings, forms, notes, proposals
from tasks_app.urls.core import CAMPAIGN, TASK
from tasks_app.views import findings as pages

PAGES = {"assess": Role.VIEWER, "questions": Role.EDITOR, "webhooks": Role.OWNER}


def _page(kind: str, name: str, needed: Role) -> URLPattern:
    view = pages.of_task if kind == "task" else pages.of_campaign
    options = {"name": name, "needed": needed}
    return path(f"{kind}s/<uuid:{kind}_id>/{name}/", view, options, name=f"{kind}-{name}")


def _for_task_and_campaign(prefix: str, kind: str) -> list[URLPattern]:
    webhook = f"{prefix}webhooks/<uuid:webhook_id>/"
    return [
        *(_page(kind, name, needed) for name, needed in PAGES.items()),
        path(f"{prefix}questions/", forms.Form.as_view(), name=f"api-{kind}-questions"),
        path(
            f"{prefix}questions/xlsform/", forms.ReadXlsForm.as_view(), name=f"api-{kind}-xlsform"
        ),
        path(f"{prefix}notes/", notes.Notes.as_view(), name=f"api-{kind}-notes"),
        path(f"{prefix}webhooks/", webhooks.Webhooks.as_view(), name=f"api-{kind}-webhooks"),
        path(webhook, webhooks.WebhookDetail.as_view(), name=f"api-{kind}-webhook"),
        path(f"{webhook}deliveries/", webhooks.Deliveries.as_view(), name=f"api-{kind}-deliveries"),
        path(f"{webhook}retry/", webhooks.Retry.as_view(), name=f"api-{kind}-webhook-retry"),
    ]


urlpatterns = [
    *_for_task_and_campaign(TASK, "task"),
    *_for_task_and_campaign(CAMPAIGN, "campaign"),
    _page("campaign", "places", Role.EDITOR),
    path(f"{TASK}findings/", findings.Findings.as_view(), name="api-findings"),
    path(f"{TASK}assessment/", assessing.TaskAssessment.as_view(), name="api-assessment"),
    path(f"{CAMPAIGN}assessing/", assessing.Queue.as_view(), name="api-assessing"),
    path(f"{CAMPAIGN}proposals/", proposals.Proposals.as_view(), name="api-proposals"),
    path(
        f"{CAMPAIGN}proposals/<uuid:proposal_id>/",
        proposals.ProposalDetail.as_view(),
        name="api-proposal",
    ),
    path(
        "api/v1/findings/<uuid:finding_id>/", findings.FindingDetail.as_view(), name="api-finding"
    ),
    path("api/v1/notes/<uuid:note_id>/", notes.NoteDetail.as_view(), name="api-note"),
]
