"""A place as people type or paste it: coordinates in any usual form, or a map's link."""

import re
from urllib.parse import unquote_plus

from selection.tables.cells import parse_coordinate, parse_position, split_position

MAX_PLACE_LENGTH = 4000

_LINK = re.compile(r"https?://|geo:|www\.|\w\.[a-z]{2,}/", re.IGNORECASE)
# Some other maps put the longitude first, or shift their coordinates, so they are not guessed at.
_KNOWN_MAP = re.compile(r"\b(google|openstreetmap|osm|apple|bing|waze)\.|geo:", re.IGNORECASE)
_DEGREES = r"(-?\d+(?:\.\d+)?)"
# A link's marker comes before the middle of its view.
_IN_LINKS = (
    rf"^.*!3d{_DEGREES}!4d{_DEGREES}",
    rf"mlat={_DEGREES}&mlon={_DEGREES}",
    rf"(?:[?&](?:q|query|coordinate|destination|daddr)=|/(?:place|search)/){_DEGREES}, ?{_DEGREES}",
    rf"(?:[?&](?:ll|center|cp)=|/@){_DEGREES}[,~]{_DEGREES}",
    rf"map=[\d.]+/{_DEGREES}/{_DEGREES}",
    rf"geo:(?!0,0\?){_DEGREES},{_DEGREES}",
)


def read_place(lat_text: str, lon_text: str) -> tuple[float, float]:
    """Either box may hold the whole place, which then wins. Raises ValueError with the cause."""
    if not (lat_text or lon_text):
        raise ValueError("click the map, or give the place's coordinates")
    whole = _whole_place(lat_text) or _whole_place(lon_text)
    return parse_position(*(whole or (lat_text, lon_text)))


def _whole_place(text: str) -> tuple[str, str] | None:
    if _LINK.search(text):
        return _in_link(unquote_plus(text))
    if not text or _is_one_coordinate(text):
        return None
    if not any(map(str.isdigit, text)):
        raise ValueError("names are not searched; click the map, or paste a map link")
    pair = split_position(text)
    # "16, 37" is a slip for 16.37, as whole degrees name no spot.
    return None if pair[1].isdigit() else pair


def _is_one_coordinate(text: str) -> bool:
    for axis in ("lat", "lon"):
        try:
            parse_coordinate(text, axis)
        except ValueError:
            continue
        return True
    return False


def _in_link(link: str) -> tuple[str, str]:
    for pattern in _IN_LINKS if _KNOWN_MAP.search(link) else ():
        if found := re.search(pattern, link):
            return found[1], found[2]
    raise ValueError("no position can be read from that link; open it and copy the coordinates")
