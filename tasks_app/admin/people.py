from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest

from tasks_app.access import Actor
from tasks_app.admin.deletion import DeletesThroughService
from tasks_app.errors import Refusal
from tasks_app.models import Invitation, Participation, SiteSettings, Volunteer
from tasks_app.services.people import accounts

admin.site.unregister(User)


@admin.register(User)
class AccountAdmin(DeletesThroughService[User], UserAdmin[User]):
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            try:
                accounts.delete(Actor(user))
            except Refusal as refusal:
                self.message_user(request, f"{user} was kept. {refusal}", messages.ERROR)


class ParticipationInline(admin.TabularInline[Participation, Volunteer]):
    model = Participation
    readonly_fields = ["task", "campaign", "joined_at", "agreed_licence"]
    extra = max_num = 0


@admin.register(Volunteer)
class VolunteerAdmin(DeletesThroughService[Volunteer]):
    list_display = ["__str__", "user", "created_at"]
    list_select_related = ["user"]
    search_fields = ["nickname", "user__username"]
    readonly_fields = ["user"]
    inlines = [ParticipationInline]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Volunteer]) -> None:
        for volunteer in queryset:
            accounts.delete(Actor(volunteer=volunteer))


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin[Invitation]):
    list_display = ["__str__", "link", "campaign", "makes_admin", "expires_at"]
    list_select_related = ["campaign"]
    autocomplete_fields = ["campaign"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        """An invitation can make an admin, so only an admin sees or makes one."""
        return bool(getattr(request.user, "is_superuser", False))

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission

    def link(self, invitation: Invitation) -> str:
        return f"{settings.SITE_URL}{invitation.path}"


@admin.register(SiteSettings)
class SiteSettingsAdmin(admin.ModelAdmin[SiteSettings]):
    list_display = ["__str__", "open_signup"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and not SiteSettings.objects.exists()
