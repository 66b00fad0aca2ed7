from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from tasks_app import access
from tasks_app.identity import actor_of
from tasks_app.services.results import coverage

CARDS_PER_PAGE = 48


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    if actor.user is None:
        demo = access.public_tasks().filter(is_simulated=True).first()
        return redirect(demo or "/explore/")
    search = request.GET.get("q", "").replace("\0", "").strip()
    tasks = access.team_tasks(actor).select_related("current_run")
    tasks = tasks.filter(title__icontains=search) if search else tasks.filter(campaign=None)
    page = Paginator(tasks, CARDS_PER_PAGE).get_page(request.GET.get("page"))
    campaigns = access.team_campaigns(actor).filter(title__icontains=search)
    context = {
        "search": search,
        "page": page,
        "cards": [(task, coverage.sector_states(task)) for task in page],
        "campaigns": campaigns.annotate(task_count=Count("tasks")).order_by("-created_at"),
    }
    return render(request, "home.html", context)
