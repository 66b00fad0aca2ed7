from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from tasks_app.admin.deletion import DeletesThroughService
from tasks_app.models import Campaign, Membership, Task
from tasks_app.services import tasks
from tasks_app.services.base import scheduling
from tasks_app.services.campaigns import teams
from tasks_app.services.photos import removal
from tasks_app.services.results import coverage


@admin.register(Task)
class TaskAdmin(DeletesThroughService[Task]):
    list_display = ["title", "owner", "campaign", "sides", "status", "is_public", "created_at"]
    list_filter = ["is_public", ("closed_at", admin.EmptyFieldListFilter), "purpose", "method"]
    list_select_related = ["owner", "campaign", "current_run"]
    search_fields = ["title", "reference", "owner__username"]
    autocomplete_fields = ["owner", "campaign"]
    readonly_fields = ["id", "timezone"]
    actions = ["rerun", "close", "replace_join_link"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Task]:
        return scheduling.with_backlog(super().get_queryset(request))

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        """Works out the coverage of a whole page at once."""
        changelist = super().get_changelist_instance(request)
        coverages = coverage.of_tasks(changelist.result_list)
        for task in changelist.result_list:
            task.coverage = coverages[task.pk]
        return changelist

    def sides(self, task: Any) -> str:
        return str(task.coverage.headline)

    def status(self, task: Task) -> str:
        return scheduling.status_of(task)

    def save_model(self, request: HttpRequest, obj: Task, form: Any, change: bool) -> None:
        if change:
            tasks.edit(obj, {name: getattr(obj, name) for name in form.changed_data})
        else:
            tasks.validate(obj)
            tasks.add(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Task]) -> None:
        for task in queryset:
            removal.remove_task(task)

    @admin.action(description="Re-run the selection from scratch", permissions=["change"])
    def rerun(self, request: HttpRequest, queryset: QuerySet[Task]) -> None:
        for task in queryset:
            tasks.rerun(task)
        self.message_user(request, f"Runs queued: {len(queryset)}.")

    @admin.action(description="Close", permissions=["change"])
    def close(self, request: HttpRequest, queryset: QuerySet[Task]) -> None:
        for task in queryset:
            tasks.set_closed(task, True)
        self.message_user(request, f"Tasks closed: {len(queryset)}.")

    @admin.action(description="Replace the join link", permissions=["change"])
    def replace_join_link(self, request: HttpRequest, queryset: QuerySet[Task]) -> None:
        for task in queryset:
            tasks.replace_join_link(task)
        self.message_user(request, "Each task's page has its new link. The old ones are dead.")


class MembershipInline(admin.TabularInline[Membership, Campaign]):
    model = Membership
    autocomplete_fields = ["user"]
    extra = 0


@admin.register(Campaign)
class CampaignAdmin(DeletesThroughService[Campaign]):
    list_display = ["title", "owner", "created_at", "closed_at"]
    list_select_related = ["owner"]
    search_fields = ["title"]
    autocomplete_fields = ["owner"]
    readonly_fields = ["defaults"]
    inlines = [MembershipInline]
    goes_with_it = "every task and photo in it"

    def save_model(self, request: HttpRequest, obj: Campaign, form: Any, change: bool) -> None:
        with teams.changing_owners(obj):
            super().save_model(request, obj, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        with teams.changing_owners(form.instance):
            super().save_related(request, form, formsets, change)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Campaign]) -> None:
        for campaign in queryset:
            removal.remove_campaign(campaign)
