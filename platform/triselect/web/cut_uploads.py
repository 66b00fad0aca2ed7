"""Keeps the bytes of a tus request that was cut off. Django would drop the whole request."""

import asyncio
from typing import Any

from triselect.web.body_limit import App, Event, Receive, Send

TUS_BODY = (b"content-type", b"application/offset+octet-stream")


def keep_cut_uploads(app: App) -> App:
    async def keeping(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        body_ended = False

        async def ending_at_the_cut() -> Event:
            nonlocal body_ended
            if body_ended:
                await asyncio.Event().wait()  # Django cancels this wait once it has answered.
            event = await receive()
            body_ended = not event.get("more_body")
            return {"type": "http.request"} if event["type"] == "http.disconnect" else event

        is_tus = TUS_BODY in map(tuple, scope.get("headers", ()))
        await app(scope, ending_at_the_cut if is_tus else receive, send)

    return keeping
