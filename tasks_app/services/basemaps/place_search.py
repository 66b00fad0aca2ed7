"""Finds places by name, through the Nominatim-compatible service that the operator names.

Nominatim's usage policy asks a whole site for one request a second at most, a User-Agent that
names it, and a cache. So browsers ask this server, and never the service.
"""

import hashlib
import time
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.cache import cache

from tasks_app.errors import Refusal

MAX_RESULTS = 5
KEPT_SECONDS = 7 * 24 * 3600
PAUSE_SECONDS = 1
WAIT_SECONDS = 3
TIMEOUT_SECONDS = 8
TURN = "place-search:turn"


@dataclass(frozen=True)
class Place:
    name: str
    lat: float
    lon: float
    bounds: list[float]  # West, south, east and north.
    credit: str


def is_on() -> bool:
    return bool(settings.PLACE_SEARCH_URL)


def search(text: str, languages: str) -> list[Place]:
    """`languages` is an Accept-Language header."""
    if not is_on():
        raise Refusal("Place search is off on this site.", "off", HTTPStatus.CONFLICT)
    text = " ".join(text.split())
    asked = repr((settings.PLACE_SEARCH_URL, text.casefold(), languages))
    key = f"place-search:{hashlib.sha256(asked.encode()).hexdigest()}"
    if (found := cache.get(key)) is None:
        cache.set(key, found := [vars(each) for each in _ask(text, languages)], KEPT_SECONDS)
    return [Place(**each) for each in found]


def _ask(text: str, languages: str) -> list[Place]:
    import httpx

    query = {"q": text, "format": "json", "limit": str(MAX_RESULTS), "accept-language": languages}
    url = httpx.URL(settings.PLACE_SEARCH_URL).copy_merge_params(query)
    agent = f"Tri-Select (+{settings.SITE_URL})" if settings.SITE_URL else "Tri-Select"
    _take_turn()
    try:
        answer = httpx.get(url, headers={"User-Agent": agent}, timeout=TIMEOUT_SECONDS)
        return [_place(each) for each in answer.raise_for_status().json()[:MAX_RESULTS]]
    except (httpx.HTTPError, ValueError, TypeError, LookupError) as error:
        message = "The place search is not answering. Move the map by hand, or paste coordinates."
        raise Refusal(message, "unavailable", HTTPStatus.BAD_GATEWAY) from error
    finally:
        cache.set(TURN, True, PAUSE_SECONDS)


def _take_turn() -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while not cache.add(TURN, True, TIMEOUT_SECONDS + PAUSE_SECONDS):
        if time.monotonic() > deadline:
            message = "Others are searching too. Try again in a moment."
            raise Refusal(message, "throttled", HTTPStatus.TOO_MANY_REQUESTS)
        time.sleep(0.1)


def _place(found: dict[str, Any]) -> Place:
    lat, lon = float(found["lat"]), float(found["lon"])
    south, north, west, east = map(float, found.get("boundingbox") or (lat, lat, lon, lon))
    if not (abs(lat) <= 90 and all(abs(each) <= 180 for each in (lon, south, north, west, east))):
        raise ValueError("That is no place on Earth.")
    name, credit = str(found["display_name"]), str(found.get("licence", ""))
    return Place(name, lat, lon, [west, south, east, north], credit)
