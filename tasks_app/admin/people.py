from typing import Any

import allauth.account.admin  # noqa: F401 - registers the page that is taken out below
from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from tasks_app.access import Actor
from tasks_app.admin.deletion import DeletesThroughService
from tasks_app.errors import Refusal
from tasks_app.models import Invitation, Participation, SiteSettings, Volunteer
from tasks_app.services.flows import leaving
from tasks_app.services.people import addresses, volunteers

admin.site.unregister([User, EmailAddress])


class AccountForm(UserChangeForm[User]):
    def clean_email(self) -> str:
        address: str = self.cleaned_data["email"]
        if "email" in self.changed_data and addresses.is_taken(address, self.instance):
            raise ValidationError(addresses.TAKEN)
        return address


@admin.register(User)
class AccountAdmin(DeletesThroughService[User], UserAdmin[User]):
    list_display = ["username", "email", "is_superuser", "is_active", "last_login"]
    goes_with_it = "their own tasks, and the photos that they sent as a volunteer"
    form = AccountForm

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        names, counts, refused, _ = super().get_deleted_objects(objs, request)
        others = (user for user in objs if user != request.user)
        needed = [f"{user}: {why}" for user in others if (why := leaving.obstacle(user))]
        return names, counts, refused, needed

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "email" in form.changed_data:
            addresses.save(obj, obj.email)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            try:
                leaving.delete(Actor(user))
            except Refusal as refusal:
                self.message_user(request, f"{user} was kept. {refusal}", messages.ERROR)


class ParticipationInline(admin.TabularInline[Participation, Volunteer]):
    model = Participation
    readonly_fields = ["task", "campaign", "joined_at", "agreed_licence", "by_team"]
    extra = max_num = 0
    can_delete = False
    verbose_name_plural = "What they have joined"


@admin.register(Volunteer)
class VolunteerAdmin(DeletesThroughService[Volunteer]):
    list_display = ["__str__", "user", "created_at"]
    list_select_related = ["user"]
    search_fields = ["nickname", "user__username"]
    readonly_fields = ["user"]
    inlines = [ParticipationInline]
    goes_with_it = "every photo that they sent as a volunteer"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Volunteer, form: Any, change: bool) -> None:
        if "nickname" in form.changed_data:
            volunteers.rename(obj, obj.nickname, obj.photos.all())

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Volunteer]) -> None:
        for volunteer in queryset:
            leaving.delete(Actor(volunteer=volunteer))


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin[Invitation]):
    list_display = ["__str__", "link", "campaign", "makes_admin", "expires_at"]
    list_select_related = ["campaign"]
    fields = ["note", "makes_admin", "expires_at"]  # A campaign's own page invites to its team.

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        """An invitation can make an admin, so only an admin sees or makes one."""
        return bool(getattr(request.user, "is_superuser", False))

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission

    def response_add(self, request: HttpRequest, obj: Invitation, *args: Any) -> HttpResponse:
        self.message_user(request, f"Send them this link, which works once: {self.link(obj)}")
        return super().response_add(request, obj, *args)

    def link(self, invitation: Invitation) -> str:
        return f"{settings.SITE_URL}{invitation.path}"


@admin.register(SiteSettings)
class SiteSettingsAdmin(admin.ModelAdmin[SiteSettings]):
    def has_add_permission(self, request: HttpRequest, obj: SiteSettings | None = None) -> bool:
        return False

    has_delete_permission = has_add_permission

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        only = SiteSettings.objects.first() or SiteSettings.objects.get_or_create(pk=1)[0]
        return self.change_view(request, str(only.pk))
