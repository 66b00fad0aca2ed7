"""Django under ASGI, where a slow body costs no thread, with views run on two fixed pools.

Django's own handler gives each request a new thread, and with it a new SQLite connection, and
changes thread twice for each middleware. With no bound, 200 uploads that end together would also
crowd out the map's requests and queue for the database's lock.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from triselect.web.middleware import outage_response

OTHER_REQUESTS_AT_ONCE = 24
UPLOADS_YIELD_SECONDS = 0.1
FILE_TYPES = ("multipart/form-data", "application/offset+octet-stream")


class _CannotSpool(Exception):
    """A large body waits on the disk until it is whole, and the disk is full."""


class PooledHandler(ASGIHandler):
    def __init__(self) -> None:
        super().__init__()
        self._uploads = ThreadPoolExecutor(settings.WEB_UPLOADS_AT_ONCE, "upload")
        self._others = ThreadPoolExecutor(OTHER_REQUESTS_AT_ONCE, "request")
        self._turn, self._others_in_hand = threading.Condition(), 0

    def load_middleware(self, is_async: bool = False) -> None:
        """Synchronous, so that one thread takes a request through all of it."""
        super().load_middleware(is_async=False)

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().handle(scope, receive, send)
        except _CannotSpool as failure:
            await self.send_response(outage_response(failure.args[0], as_json=True), send)

    async def read_body(self, receive: Any) -> Any:
        try:
            return await super().read_body(receive)
        except OSError as error:
            raise _CannotSpool(error) from error

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        pool, answer = self._others, self._answer_first
        if request.content_type in FILE_TYPES:
            pool, answer = self._uploads, self._answer_after_others
        return await sync_to_async(answer, thread_sensitive=False, executor=pool)(request)

    def _answer_first(self, request: HttpRequest) -> HttpResponseBase:
        with self._turn:
            self._others_in_hand += 1
        try:
            return self.get_response(request)
        finally:
            with self._turn:
                self._others_in_hand -= 1
                self._turn.notify_all()

    def _answer_after_others(self, request: HttpRequest) -> HttpResponseBase:
        """An upload briefly lets pages go first, as threads share one interpreter lock."""
        with self._turn:
            self._turn.wait_for(lambda: not self._others_in_hand, UPLOADS_YIELD_SECONDS)
        return self.get_response(request)
