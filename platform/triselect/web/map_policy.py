"""The content security policy, which lets a page load tiles from the layers that it offers."""

from csp.middleware import CSPMiddleware, PolicyParts
from django.http import HttpRequest
from django.http.response import HttpResponseBase


class AllowMapLayers(CSPMiddleware):
    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        # The template tag `map_layers` leaves these on the request.
        if not report_only and (origins := getattr(request, "tile_origins", None)):
            update = parts.update or {}
            parts.update = update | {"img-src": [*update.get("img-src", []), *origins]}
        return parts
