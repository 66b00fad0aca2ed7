"""Rate limits. They count by person where they can, since many volunteers share one address."""

import threading
from typing import Any

from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from tasks_app.models import Volunteer

_locks = [threading.Lock() for _ in range(256)]


class _Throttle(SimpleRateThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        """A count is read and then written back, so one caller's requests must take turns."""
        with _locks[hash(self.get_cache_key(request, view)) % len(_locks)]:
            return super().allow_request(request, view)


class CallerThrottle(_Throttle):
    scope = "caller"

    def get_cache_key(self, request: Request, view: Any) -> str | None:
        caller = request.auth.pk if isinstance(request.auth, Volunteer) else request.user.pk
        return f"throttle:{self.scope}:{caller or self.get_ident(request)}"


class DrawingThrottle(_Throttle):
    """Map tiles that are not in the cache. The rate leaves room for all that a phone keeps."""

    scope, rate = "drawing", "900/minute"

    def get_cache_key(self, request: Request, view: Any) -> str | None:
        return f"throttle:{self.scope}:{self.get_ident(request)}"


class JoinThrottle(_Throttle):
    """Anyone can join as many volunteers, each with its own rate, so joins count by address."""

    scope = "join"

    def get_cache_key(self, request: Request, view: Any) -> str | None:
        is_known = request.auth or request.user.is_authenticated
        return None if is_known else f"throttle:{self.scope}:{self.get_ident(request)}"
