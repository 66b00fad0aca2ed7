"""Rate limits. They count by person where they can, since many volunteers share one address."""

from typing import Any

from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from tasks_app.models import Volunteer


class CallerThrottle(SimpleRateThrottle):
    scope = "caller"

    def get_cache_key(self, request: Request, view: Any) -> str | None:
        caller = request.auth.pk if isinstance(request.auth, Volunteer) else request.user.pk
        return f"throttle:{self.scope}:{caller or self.get_ident(request)}"


class JoinThrottle(SimpleRateThrottle):
    """A new volunteer is free to make, so this is what bounds an address."""

    scope = "join"

    def get_cache_key(self, request: Request, view: Any) -> str | None:
        is_known = request.auth or request.user.is_authenticated
        return None if is_known else f"throttle:{self.scope}:{self.get_ident(request)}"
