"""Refuses an oversized body before Django, which spools all of it ahead of any check."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any
from urllib.parse import parse_qsl

from selection.metadata import MAX_FILE_BYTES, refusals

Event = Mapping[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]
App = Callable[..., Awaitable[None]]

WRAPPING_BYTES = 1_000_000  # Room for what a multipart form adds.
MAX_BODY_BYTES = MAX_FILE_BYTES + WRAPPING_BYTES


def limit_body(app: App) -> App:
    async def limited(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        declared = dict(scope.get("headers", ())).get(b"content-length", b"0")
        max_bytes, reason = _limit_of(scope)
        if int(declared) > max_bytes:
            await _refuse(send, reason)
            return
        received = 0

        async def counted() -> Event:
            nonlocal received
            event = await receive()
            received += len(event.get("body", b""))
            if received <= max_bytes:
                return event
            await _refuse(send, reason)
            return {"type": "http.disconnect"}

        await app(scope, counted, send)

    return limited


def _limit_of(scope: dict[str, Any]) -> tuple[int, str]:
    # Imported late, since Django is not yet set up when this module loads.
    from tasks_app.services.basemaps import library, passes

    query = dict(parse_qsl(scope.get("query_string", b"").decode("latin-1")))
    if passes.PARAMETER in query and passes.is_valid(query[passes.PARAMETER]):
        return library.MAX_FILE_BYTES + WRAPPING_BYTES, library.TOO_LARGE
    return MAX_BODY_BYTES, refusals.TOO_MANY_BYTES


async def _refuse(send: Send, reason: str) -> None:
    body = json.dumps({"detail": reason, "code": "too_large"}).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": body})
