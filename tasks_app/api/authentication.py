from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from tasks_app.identity import header_key, keyed_volunteer


class VolunteerAuthentication(SessionAuthentication):
    """A volunteer's key, from `Authorization: Volunteer KEY` or from their cookie."""

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        volunteer = keyed_volunteer(request)
        if header_key(request):
            if volunteer is None:
                raise AuthenticationFailed(_("Open the join link first."))
        elif volunteer is None:
            return None
        else:
            self.enforce_csrf(request)
        return AnonymousUser(), volunteer


class VolunteerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = VolunteerAuthentication
    name = "volunteerKey"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        description = "`Volunteer KEY`, with the key that `POST /api/v1/join/` gave."
        return {
            "type": "apiKey",
            "in": "header",
            "name": "Authorization",
            "description": description,
        }
