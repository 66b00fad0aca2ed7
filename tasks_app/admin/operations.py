"""The operator's page: what is running, what is waiting, what failed, and where the space goes."""

import shutil
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.core.files.storage import FileSystemStorage, storages
from django.db.models import Count, Min, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from tasks_app.models import Job, Photo, Task
from tasks_app.services.base.jobs import health
from tasks_app.services.upkeep import failures

LARGEST_TASKS = 20


@admin.register(Job)
class OperationsAdmin(admin.ModelAdmin[Job]):
    """The summary stands above a list of the failed jobs."""

    change_list_template = "admin/operations.html"
    list_display = ["__str__", "task", "photo", "error", "created_at"]
    list_display_links = None
    list_select_related = ["task", "photo"]
    actions = ["retry"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return super().get_queryset(request).filter(has_failed=True)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return obj is None and super().has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        """Such a job is the only record that what was deleted is still stored."""
        deletes = obj is not None and obj.kind in (Job.Kind.ERASE, Job.Kind.PURGE)
        return not deletes and super().has_delete_permission(request, obj)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        summary = _summary() if self.has_view_permission(request) else {}
        return super().changelist_view(request, {"title": "Workers, queue and storage", **summary})

    @admin.action(description="Retry the selected jobs", permissions=["change"])
    def retry(self, request: HttpRequest, queryset: QuerySet[Job]) -> None:
        self.message_user(request, f"Jobs queued again: {failures.retry(queryset)}.")


def _summary() -> dict[str, Any]:
    is_folder = isinstance(storages["default"], FileSystemStorage)
    return {
        "processes": health.living().order_by("name"),
        "absent": [role for role, is_there in health.roles_at_work().items() if not is_there],
        "queues": _queues(),
        "held_up": Job.objects.filter(has_failed=False).exclude(error="").first(),
        "storage": _storage_by_task(),
        "disk": shutil.disk_usage(settings.DATA_DIR) if is_folder else None,
    }


def _queues() -> list[dict[str, Any]]:
    running = Q(lease__isnull=False, free_at__gt=timezone.now())
    rows = Job.objects.values("kind").annotate(
        waiting=Count("pk", filter=Q(has_failed=False) & ~running),
        running=Count("pk", filter=running),
        failed=Count("pk", filter=Q(has_failed=True)),
        oldest=Min("created_at", filter=Q(has_failed=False)),
    )
    by_kind = {row["kind"]: row for row in rows}
    return [{"name": name, **by_kind.get(kind, {})} for kind, name in Job.Kind.choices]


def _storage_by_task() -> dict[str, Any]:
    sizes = Photo.objects.values_list("task").annotate(Count("size_bytes"), size=Sum("size_bytes"))
    rows = list(sizes.order_by("-size"))
    tasks = Task.objects.in_bulk([task_id for task_id, _, _ in rows[:LARGEST_TASKS]])
    return {
        "largest": [(tasks.get(task_id), *use) for task_id, *use in rows[:LARGEST_TASKS]],
        "photos": sum(photos for _, photos, _ in rows),
        "size": sum(size for _, _, size in rows),
    }
