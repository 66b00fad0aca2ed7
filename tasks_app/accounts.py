"""Ties django-allauth's sign-up to invitations, and its mail to the outbox."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context as current
from django.contrib.auth.models import User
from django.contrib.sites.requests import RequestSite
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest

from tasks_app.models import Invitation
from tasks_app.services.people import invitations, mail

SESSION_KEY = "invitation"


class InvitationAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return _invitation(request) is not None or invitations.signup_is_open()

    @transaction.atomic
    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form)
        invitation = _invitation(request)
        invited = invitation is not None and invitations.accept(invitation, user)
        if not invited and not invitations.signup_is_open():
            raise PermissionDenied("That invitation has been used.")
        return user

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        site = {"current_site": RequestSite(current.request)}
        message = self.render_mail(template_prefix, email, site | context)
        mail.post(message.to, message.subject, message.body)


def _invitation(request: HttpRequest) -> Invitation | None:
    token = request.session.get(SESSION_KEY)
    invitation = invitations.find(token) if token else None
    return invitation if invitation and invitations.allows_signup(invitation) else None
