from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from tasks_app.access import NOT_DELETED
from tasks_app.admin.deletion import DeletesThroughService
from tasks_app.models import Photo
from tasks_app.search import containing
from tasks_app.services.base import locks
from tasks_app.services.photos import decisions, removal

EDITABLE = ["is_pinned", "is_excluded", "is_confirmed", "is_reference", "is_approved", "is_hidden"]


@admin.register(Photo)
class PhotoAdmin(DeletesThroughService[Photo]):
    list_display = ["thumbnail", "file", "task", "volunteer", "outcome", "reason", "taken_at"]
    list_display_links = ["thumbnail", "file"]
    list_filter = ["outcome", "format", *EDITABLE, "unverified", "created_at"]
    list_select_related = ["task", "volunteer"]
    list_per_page = 50
    show_full_result_count = False
    search_fields = [
        "file",
        "=sha256",
        "task__title",
        "volunteer__user__username",
        "volunteer__user__email",
        "^volunteer__id",
    ]
    search_help_text = "By file name, checksum, task, or volunteer: credit, account or id."
    ordering = ["-created_at"]
    readonly_fields = [
        "thumbnail",
        "download",
        "id",
        *(
            each.name
            for each in Photo._meta.fields
            if each.name not in [*EDITABLE, "id", "original", "preview"]
        ),
    ]
    fields = [*readonly_fields[:2], *EDITABLE, *readonly_fields[2:]]
    actions = ["hide", "show"]
    goes_with_it = "its files"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Photo]:
        return super().get_queryset(request).filter(NOT_DELETED)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Photo], search_term: str
    ) -> tuple[QuerySet[Photo], bool]:
        found, may_repeat = super().get_search_results(request, queryset, search_term)
        return found | queryset.filter(containing("volunteer__nickname", search_term)), may_repeat

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def thumbnail(self, photo: Photo) -> str:
        if not photo.is_ready or photo.error:
            return "No picture"
        url = reverse("api-thumbnail", args=[photo.pk])
        return format_html('<img src="{}" alt="{}" height="64" loading="lazy">', url, photo.file)

    @admin.display(description="Original")
    def download(self, photo: Photo) -> str:
        if not photo.original:
            return "Has not arrived"
        return format_html('<a href="{}">Download</a>', reverse("api-original", args=[photo.pk]))

    def save_model(self, request: HttpRequest, obj: Photo, form: Any, change: bool) -> None:
        values = {name: getattr(obj, name) for name in form.changed_data}
        self._decide(request, Photo.objects.filter(pk=obj.pk), values)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Photo]) -> None:
        removal.remove_photos(queryset.select_related(None))

    @admin.action(description="Hide", permissions=["change"])
    def hide(self, request: HttpRequest, queryset: QuerySet[Photo]) -> None:
        count = self._decide(request, queryset, {"is_hidden": True})
        self.message_user(request, f"Photos hidden: {count}.")

    @admin.action(description="Show again", permissions=["change"])
    def show(self, request: HttpRequest, queryset: QuerySet[Photo]) -> None:
        count = self._decide(request, queryset, {"is_hidden": False})
        self.message_user(request, f"Photos shown again: {count}.")

    @transaction.atomic
    def _decide(self, request: HttpRequest, photos: QuerySet[Photo], values: dict[str, Any]) -> int:
        locks.take(locks.keys_of(photos))
        report = decisions.decide(photos.select_related(None), values)
        for text, ids in report.notes.items():
            self.message_user(request, f"{text}: {len(ids)}.", messages.WARNING)
        return len(report.changed)
