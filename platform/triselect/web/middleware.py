"""How responses leave the server: logged, compressed, streamed, and plain about an outage."""

import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator
from typing import cast

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.db import connection
from django.http import (
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponsePermanentRedirect,
    JsonResponse,
    StreamingHttpResponse,
)
from django.http.response import HttpResponseBase
from django.middleware.common import CommonMiddleware
from django.middleware.gzip import GZipMiddleware
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from tasks_app.services.base.jobs import health, outages
from tasks_app.views.not_found import not_found

logger = logging.getLogger(__name__)

View = Callable[[HttpRequest], HttpResponseBase]

BLOCK_BYTES = 256 * 1024
TEXT_TYPES = ("text/", "json", "javascript", "svg", "openapi")


def log_requests(get_response: View) -> View:
    """Logs the URL's pattern, never the URL, which may be a link that grants access."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = get_response(request)
        match = request.resolver_match
        if match and match.url_name not in ("healthz", "readyz"):
            fields = {
                "method": request.method,
                "route": f"/{match.route}",
                "status": response.status_code,
                "ms": round(1000 * (time.perf_counter() - started)),
            }
            logger.info(
                "%(method)s %(route)s %(status)s %(ms)s ms", fields, extra={"fields": fields}
            )
        return response

    return middleware


class AnswerOutages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not outages.is_outage(error):
            return None
        logger.error("A request met an outage: %r", error)
        if isinstance(error, OSError):
            health.doubt_storage()
        return outage_response(error, as_json=request.path.startswith("/api/"))


class AnswerLostRaces(MiddlewareMixin):
    """A request that a deletion overtook gets the 404 that it would have got a moment later."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not outages.is_deleted_meanwhile(error):
            return None
        logger.info("A deletion overtook a request: %r", error)
        if request.path.startswith("/api/"):
            detail = _("This has been deleted.")
            return JsonResponse({"detail": detail, "code": "deleted"}, status=404)
        return not_found(request, Http404())


def outage_response(error: Exception, *, as_json: bool) -> HttpResponse:
    status, code = 503, "unavailable"
    detail = _("The server cannot reach its database or storage just now. Try again shortly.")
    if outages.is_disk_full(error):
        status, code = 507, "disk_full"
        detail = _("The server's disk is full, so this was not saved. Try again later.")
    elif outages.is_busy(error):
        code = "busy"
        detail = _("The server was busy with another change, so this was not saved. Try again.")
    headers = {"Retry-After": "10", "Cache-Control": "no-store"}
    if as_json:
        return JsonResponse({"detail": detail, "code": code}, status=status, headers=headers)
    return HttpResponse(detail, "text/plain; charset=utf-8", status, headers=headers)


class _SameRequestElsewhere(HttpResponsePermanentRedirect):
    status_code = 308


class AddLastSlash(CommonMiddleware):
    """Clients follow a 301 with a GET, so an upload would look as if it had worked."""

    response_redirect_class = _SameRequestElsewhere


class CompressText(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        content_type = response.headers.get("Content-Type", "")
        if response.status_code == 200 and any(each in content_type for each in TEXT_TYPES):
            return super().process_response(request, response)
        return response


def stream_in_blocks(get_response: View) -> View:
    """Django's ASGI handler would read a synchronous stream into memory whole."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        _release_connection()
        is_stream = isinstance(response, StreamingHttpResponse) and not response.is_async
        if is_stream and isinstance(request, ASGIRequest):
            stream = cast(StreamingHttpResponse, response)
            stream.streaming_content = _blocks(cast(Iterator[bytes], stream.streaming_content))
        return response

    return middleware


async def _blocks(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    while block := await sync_to_async(_next_block)(chunks):
        yield block


def _next_block(chunks: Iterator[bytes]) -> bytes:
    block = bytearray()
    for chunk in chunks:
        block += chunk
        if len(block) >= BLOCK_BYTES:
            break
    _release_connection()
    return bytes(block)


def _release_connection() -> None:
    """Or a few slow downloads would hold every connection in the pool."""
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()
