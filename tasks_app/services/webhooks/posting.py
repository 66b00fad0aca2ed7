"""One attempt to hand a signed message to a webhook."""

import asyncio
import socket
from dataclasses import dataclass
from http import HTTPStatus

import httpx
import standardwebhooks
from django.utils import timezone

from tasks_app.models import Delivery
from tasks_app.services.webhooks import addresses

CONNECT_SECONDS = 5
TOTAL_SECONDS = 15


@dataclass(frozen=True)
class Attempt:
    """Nothing of the answer is kept but its status, so a webhook cannot be used to read a page."""

    outcome: str
    status: int | None = None

    @property
    def is_delivered(self) -> bool:
        return self.status is not None and httpx.codes.is_success(self.status)

    @property
    def is_unwanted(self) -> bool:
        return self.status == HTTPStatus.GONE


def post(delivery: Delivery) -> Attempt:
    url = httpx.URL(delivery.webhook.url)
    try:
        allowed = addresses.allowed_addresses(url.raw_host.decode())
        # httpx's own limits are for each read, which a server that trickles would never reach.
        status = asyncio.run(asyncio.wait_for(_status(delivery, url, allowed), TOTAL_SECONDS))
    except addresses.PrivateAddress as error:
        return Attempt(str(error))
    except socket.gaierror:
        return Attempt("The host's name is not known.")
    except (TimeoutError, httpx.TimeoutException):
        return Attempt("It did not answer in time.")
    except (OSError, httpx.ConnectError):
        return Attempt("It could not be reached, or its certificate is not valid.")
    except httpx.HTTPError:
        return Attempt("Its answer was broken off, or was not HTTP.")
    redirect = " Redirects are not followed." if httpx.codes.is_redirect(status) else ""
    return Attempt(f"It answered {status}.{redirect}", status)


async def _status(delivery: Delivery, url: httpx.URL, allowed: list[str]) -> int:
    """A client with a transport of its own uses no proxy, which would look the name up again."""
    client = httpx.AsyncClient(
        transport=httpx.AsyncHTTPTransport(),
        timeout=httpx.Timeout(TOTAL_SECONDS, connect=CONNECT_SECONDS),
        headers={"Host": url.netloc.decode(), **_signed_headers(delivery)},
        follow_redirects=False,
    )
    named = {"sni_hostname": url.raw_host.decode()}  # The certificate must be for the name.
    async with client:
        for address in allowed:
            pinned = url.copy_with(host=address)
            try:
                async with client.stream(
                    "POST", pinned, content=delivery.body, extensions=named
                ) as answer:
                    return answer.status_code
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
    raise httpx.ConnectError("No address took the connection")


def _signed_headers(delivery: Delivery) -> dict[str, str]:
    """Each attempt has its own time and signature, under the same id."""
    message_id, now = f"msg_{delivery.pk.hex}", timezone.now()
    signer = standardwebhooks.Webhook(delivery.webhook.secret)
    return {
        "Content-Type": "application/json",
        "User-Agent": "Tri-Select",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": signer.sign(message_id, now, delivery.body),
    }
