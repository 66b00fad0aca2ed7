from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BasicAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from tasks_app.identity import header_key, keyed_volunteer
from tasks_app.services.campaigns import layer_keys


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


class LayerKeyAuthentication(BasicAuthentication):
    """A campaign's layer key: as `?key=`, a bearer token, or the password of any user name.

    Only the live layers accept it. Their 401 asks for Basic, as ArcGIS Pro sends none until then.
    """

    www_authenticate_realm = "Tri-Select live layers"

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
        given = request.query_params.get("key", bearer if scheme.lower() == "bearer" else None)
        if given is None:
            return super().authenticate(request)
        return self.authenticate_credentials("", given)

    def authenticate_credentials(
        self, userid: str, password: str, request: Request | None = None
    ) -> tuple[Any, Any]:
        key = layer_keys.working(key=password.strip()) if password.isprintable() else None
        if key is None:
            raise AuthenticationFailed("This key is wrong, or has been revoked.")
        return key.user, key


class LayerKeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = LayerKeyAuthentication
    name = "layerKey"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        description = "A campaign's layer key. It is also taken as a bearer token or a password."
        return {"type": "apiKey", "in": "query", "name": "key", "description": description}
