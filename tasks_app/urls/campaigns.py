from django.urls import URLPattern, path

from tasks_app.access import Role
from tasks_app.api import exports
from tasks_app.api.campaigns import board, importing, settings, team, tray
from tasks_app.urls.core import CAMPAIGN, TASK
from tasks_app.views import campaigns, report

PAGE = "campaigns/<uuid:campaign_id>/"


def _page(route: str, template: str, needed: Role) -> URLPattern:
    options = {"template": template, "needed": needed}
    return path(PAGE + route, campaigns.page, options, name=f"campaign-{template}")


urlpatterns = [
    path("campaigns/new/", campaigns.new_campaign, name="campaign-new"),
    _page("", "board", Role.VIEWER),
    _page("import/", "import", Role.EDITOR),
    _page("tray/", "tray", Role.VIEWER),
    _page("team/", "team", Role.VIEWER),
    path(f"{PAGE}edit/", campaigns.edit_campaign, name="campaign-edit"),
    path(f"{PAGE}invite/", campaigns.invite, name="campaign-invite"),
    path(f"{PAGE}report/", report.campaign_report, name="campaign-report"),
    path("tasks/<uuid:task_id>/report/", report.task_report, name="task-report"),
    path("api/v1/campaigns/", settings.CampaignList.as_view(), name="api-campaigns"),
    path(CAMPAIGN, settings.CampaignDetail.as_view(), name="api-campaign"),
    path(f"{CAMPAIGN}apply-defaults/", settings.ApplyDefaults.as_view(), name="api-apply-defaults"),
    path(f"{CAMPAIGN}import/", importing.ImportTargets.as_view(), name="api-import"),
    path(f"{CAMPAIGN}progress/", board.Progress.as_view(), name="api-campaign-progress"),
    path(f"{CAMPAIGN}tray/", tray.Tray.as_view(), name="api-tray"),
    path(f"{CAMPAIGN}assignments/", tray.Assignments.as_view(), name="api-assignments"),
    path(f"{CAMPAIGN}team/", team.Team.as_view(), name="api-team"),
    path(f"{CAMPAIGN}team/<int:user_id>/", team.Teammate.as_view(), name="api-teammate"),
    path(f"{CAMPAIGN}invitations/", team.Invitations.as_view(), name="api-invitations"),
    path(
        f"{CAMPAIGN}invitations/<int:invitation_id>/",
        team.InvitationDetail.as_view(),
        name="api-invitation",
    ),
    path(f"{CAMPAIGN}export/<str:kind>/", exports.Download.as_view(), name="api-campaign-export"),
    path(f"{TASK}export/<str:kind>/", exports.Download.as_view(), name="api-task-export"),
]
