"""Any number of uploads may be arriving, but only a few are worked on at once.

Django gives each request a thread. Unchecked, 200 uploads that end together would crowd out the
map's requests and queue for the database's lock and connections.
"""

import asyncio
from contextlib import AsyncExitStack
from typing import Any

from django.conf import settings

from triselect.body_limit import App, Event, Receive, Send
from triselect.middleware import outage_response

SMALL_BODY_BYTES = 8_000


def admit_uploads(app: App) -> App:
    places = asyncio.Semaphore(settings.WEB_UPLOADS_AT_ONCE)

    async def admitting(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        received, is_whole = 0, False

        async def receive_in_turn() -> Event:
            nonlocal received, is_whole
            event = await receive()
            received += len(event.get("body", b""))
            if event["type"] == "http.request" and not event.get("more_body"):
                if received > SMALL_BODY_BYTES:
                    await place.enter_async_context(places)
                is_whole = True
            return event

        async def send_and_make_way(event: Event) -> None:
            await place.aclose()
            await send(event)

        async with AsyncExitStack() as place:
            try:
                await app(scope, receive_in_turn, send_and_make_way)
            except OSError as error:
                if is_whole:
                    raise
                await _answer_outage(error, send)  # Django spools a large body to the disk.

    return admitting


async def _answer_outage(error: OSError, send: Send) -> None:
    response = outage_response(error, as_json=True)
    headers = [(name.encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})
