"""Refuses an oversized body before Django, which spools all of it ahead of any check."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from selection.metadata import MAX_FILE_BYTES, refusals

Event = Mapping[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]
App = Callable[..., Awaitable[None]]

MAX_BODY_BYTES = MAX_FILE_BYTES + 1_000_000  # Room for the multipart wrapping.


def limit_body(app: App) -> App:
    async def limited(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        declared = dict(scope.get("headers", ())).get(b"content-length", b"0")
        if int(declared) > MAX_BODY_BYTES:
            await _refuse(send)
            return
        received = 0

        async def counted() -> Event:
            nonlocal received
            event = await receive()
            received += len(event.get("body", b""))
            if received <= MAX_BODY_BYTES:
                return event
            await _refuse(send)
            return {"type": "http.disconnect"}

        await app(scope, counted, send)

    return limited


async def _refuse(send: Send) -> None:
    body = json.dumps({"detail": refusals.TOO_MANY_BYTES, "code": "too_large"}).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": body})
