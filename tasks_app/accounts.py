"""Ties django-allauth's sign-up to invitations, and its mail to the outbox."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter, get_adapter
from allauth.account.forms import SignupForm
from allauth.core import context as current
from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.sites.requests import RequestSite
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from tasks_app.models import Invitation
from tasks_app.services.base import mail
from tasks_app.services.people import addresses, invitations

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


class Signup(SignupForm):  # type: ignore[misc]
    def save(self, request: HttpRequest) -> User:
        """The account starts with no address, and gets it as it would any later one."""
        address = self.cleaned_data.pop("email")
        user: User = super().save(request)
        if address:
            change_address(request, user, address)
        return user


def change_address(request: HttpRequest, user: User, address: str) -> None:
    if address in ("", user.email.lower()) or not mail.reaches_people():
        addresses.save(user, address)
        messages.success(request, "Your address is saved." if address else "You have no address.")
        return
    path = reverse("confirm-address", query={"key": addresses.key_for(user, address)})
    link = request.build_absolute_uri(path)
    context = {"user": user, "link": link, "days": addresses.LINK_LIFE.days}
    get_adapter().send_mail("account/email/confirm_address", address, context)
    messages.info(request, f"To confirm {address}, open the link that is on its way there.")


def _invitation(request: HttpRequest) -> Invitation | None:
    token = request.session.get(SESSION_KEY)
    invitation = invitations.find(token) if token else None
    return invitation if invitation and invitations.allows_signup(invitation) else None
