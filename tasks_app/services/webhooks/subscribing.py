"""Setting a webhook up."""

import re
from contextlib import suppress

from django.core.exceptions import ValidationError

from tasks_app.access import Scope, holder_of
from tasks_app.errors import Refusal
from tasks_app.models import Webhook
from tasks_app.services.base import locks
from tasks_app.services.webhooks import addresses

MAX_WEBHOOKS = 10
MAX_PORT = 65_535
HOST = re.compile(r"[\w.:-]+")


def subscribe(scope: Scope, url: str, wanted: list[str]) -> tuple[Webhook, bool]:
    """An address that is there already keeps its secret. Also says whether it is new."""
    _check(url)
    holder = holder_of(scope)
    with locks.alone_in(holder):
        if holder.webhooks.exclude(url=url).count() >= MAX_WEBHOOKS:
            raise Refusal(f"There can be at most {MAX_WEBHOOKS} webhooks here.", "too_many")
        return holder.webhooks.update_or_create(url=url, defaults={"events": wanted})


def _check(text: str) -> None:
    """This only tells the owner at once. Each attempt checks the address again."""
    import httpx

    try:
        url = httpx.URL(text)
        is_sound = bool(HOST.fullmatch(url.host)) and 0 <= (url.port or 0) <= MAX_PORT
    except (httpx.InvalidURL, UnicodeError):
        is_sound = False
    if not is_sound or url.scheme not in ("http", "https"):
        raise ValidationError({"url": "Give an address like https://example.org/hook."})
    try:
        with suppress(OSError):  # The name may be known by the time that there is news.
            addresses.allowed_addresses(url.raw_host.decode())
    except addresses.PrivateAddress as error:
        raise ValidationError({"url": str(error)}) from None
