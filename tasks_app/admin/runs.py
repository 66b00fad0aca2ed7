from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from tasks_app.models import Run, Task
from tasks_app.services import tasks


@admin.register(Run)
class RunAdmin(admin.ModelAdmin[Run]):
    list_display = ["__str__", "task", "state", "kept", "seconds", "created_at"]
    list_filter = ["state", "is_fresh", "created_at"]
    list_select_related = ["task"]
    search_fields = ["task__title"]
    readonly_fields = [each.name for each in Run._meta.fields]
    actions = ["rerun"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Run | None = None) -> bool:
        return False

    @admin.display(description="Photos through the stages")
    def kept(self, run: Run) -> str:
        counts = [each["in"] for each in run.stages[:1]] + [each["out"] for each in run.stages]
        return " → ".join(map(str, counts))

    def seconds(self, run: Run) -> str:
        return f"{sum(each['seconds'] for each in run.stages):.2f}"

    @admin.action(description="Re-run their tasks from scratch", permissions=["change"])
    def rerun(self, request: HttpRequest, queryset: QuerySet[Run]) -> None:
        theirs = Task.objects.filter(pk__in=queryset.values("task"))
        for task in theirs:
            tasks.rerun(task)
        self.message_user(request, f"Runs queued: {len(theirs)}.")
