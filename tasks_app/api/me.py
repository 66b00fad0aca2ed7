from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app.access import Actor
from tasks_app.api.base import ActorView
from tasks_app.identity import VOLUNTEER_COOKIE
from tasks_app.services.flows import leaving
from tasks_app.services.people import accounts


class Me(ActorView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """Everything that is stored about the caller, a user or a volunteer."""
        return Response(accounts.export(self._known()), headers={"Cache-Control": "no-store"})

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Delete the calling volunteer with all their photos, findings and notes."""
        if self._known().user:
            self.permission_denied(request, "Delete an account on its page, with its password.")
        leaving.delete(self.actor)
        response = Response(status=204)
        response.delete_cookie(VOLUNTEER_COOKIE)
        return response

    def _known(self) -> Actor:
        if self.actor == Actor():
            raise NotAuthenticated
        return self.actor
