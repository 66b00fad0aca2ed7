"""How responses leave the server: text compressed, and files streamed in bounded memory."""

from collections.abc import AsyncIterator, Callable, Iterator
from typing import cast

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware

View = Callable[[HttpRequest], HttpResponseBase]

BLOCK_BYTES = 256 * 1024
TEXT_TYPES = ("text/", "json", "javascript", "svg", "openapi")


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
    return bytes(block)
