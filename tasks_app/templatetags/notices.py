"""What a team must know about the site before it trusts its results."""

from django import template

from tasks_app.access import Scope
from tasks_app.models import Campaign
from tasks_app.services.runs import without_model

register = template.Library()


@register.inclusion_tag("parts/no_model.html")
def no_model_notice(scope: Scope | None = None) -> dict[str, bool]:
    """With no scope it is about the whole site, for its admin."""
    tasks = without_model.tasks()
    if scope:
        tasks = tasks.filter(**{"campaign" if isinstance(scope, Campaign) else "pk": scope.pk})
    return {"is_due": tasks.exists(), "is_for_admin": scope is None}
