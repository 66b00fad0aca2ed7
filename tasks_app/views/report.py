"""The printable report of a task or a campaign."""

from datetime import timedelta
from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from selection.wording import clock
from tasks_app import access
from tasks_app.access import Role, Scope
from tasks_app.exports.contents import Which
from tasks_app.exports.report import Report
from tasks_app.identity import actor_of
from tasks_app.models import Campaign
from tasks_app.services.campaigns import news
from tasks_app.services.results import progress
from tasks_app.validators import check_year

NEWS_BY_DEFAULT = timedelta(days=1)


class ReportOptions(forms.Form):
    """A choice that cannot be read is named on the page, and its default is used."""

    since = forms.DateTimeField(required=False, validators=[check_year])
    by = forms.CharField(required=False, strip=False)
    part = forms.IntegerField(required=False)


@login_required
@require_safe
def task_report(request: HttpRequest, task_id: UUID) -> HttpResponse:
    return _report(request, access.get_task(actor_of(request), task_id, Role.VIEWER))


@login_required
@require_safe
def campaign_report(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    return _report(request, access.get_campaign(actor_of(request), campaign_id, Role.VIEWER))


def _report(request: HttpRequest, scope: Scope) -> HttpResponse:
    which = Which.ALL if request.GET.get("photos") == Which.ALL else Which.SELECTED
    options, zone = ReportOptions(request.GET), news.zone_of(scope)
    with timezone.override(zone):  # A time with no offset is that of the place.
        options.is_valid()
    chosen, now = options.cleaned_data, timezone.now().astimezone(zone)
    since = (chosen.get("since") or now - NEWS_BY_DEFAULT).astimezone(zone)
    report = Report(scope, which, chosen.get("by", ""), chosen.get("part"))
    context: dict[str, object] = {
        "scope": scope,
        "report": report,
        "is_closed": bool(scope.closed_since),
        "lists_all": which is Which.ALL,
        "made_at": clock(now),
        "is_lazy": report.is_lazy,
        "is_simulated": any(each.task.is_simulated for each in report.targets),
        "options": options,
        "since": clock(since),
        "since_value": f"{since:%Y-%m-%dT%H:%M}",
        "news": None if report.part else news.since(scope, since),
    }
    if not isinstance(scope, Campaign):
        return render(request, "report/task.html", context | {"section": report.sections[0]})
    context |= {
        "totals": progress.totals(scope, [each.progress.standing() for each in report.targets]),
        "urgent": sum(each.assessment.is_urgent for each in report.targets),
    }
    return render(request, "report/campaign.html", context)
