"""What the sign-in and sign-up pages, which django-allauth serves, say about this site."""

from django import template
from django.http import HttpRequest

from tasks_app.accounts import SESSION_KEY
from tasks_app.models import Invitation
from tasks_app.services.base import mail
from tasks_app.services.people import invitations

register = template.Library()
register.simple_tag(invitations.signup_is_open)
register.simple_tag(mail.reaches_people, name="sends_mail")


@register.simple_tag
def opened_invitation(request: HttpRequest) -> Invitation | None:
    return invitations.find(request.session.get(SESSION_KEY, ""))
