"""Numbers and coordinates as people type them. Each parser raises `ValueError` with the cause."""

import re
import unicodedata
from typing import Literal

POSITION_COLUMNS = {
    "lat": ("latitude", "gps latitude", "gps lat", "lat deg", "breite", "breitengrad", "latitud",
            "纬度", "lat n", "lat s", "latitude n", "latitude s", "latitude north",
            "latitude south", "y", "*latitude"),
    "lon": ("longitude", "lng", "long", "gps longitude", "gps lon", "lon deg", "länge",
            "längengrad", "longitud", "经度", "lon e", "lon w", "long e", "long w", "longitude e",
            "longitude w", "longitude east", "longitude west", "x", "*longitude"),
    "north_south": ("ns", "lat ref", "latitude ref", "gps latitude ref", "lat dir", "lat hem",
                    "lat hemisphere", "latitude direction", "latitude hemisphere"),
    "east_west": ("ew", "lon ref", "longitude ref", "gps longitude ref", "lon dir", "long dir",
                  "lon hem", "lon hemisphere", "longitude direction", "longitude hemisphere"),
}  # fmt: skip

_SIGNS = str.maketrans("−–—，’′‘”″“º˚", "---,'''\"\"\"°°")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d\d?)?", re.IGNORECASE)
_PART = r"(\d+(?:[.,]\d+)?)"
_SEXAGESIMAL = re.compile(
    r"(?!.*[.,]\d+\D+\d)"  # Only the last part may have a fraction.
    rf"([-+]?){_PART}(?:(?: ?(?:°|DEG|D|:) ?| ){_PART}(?:(?: ?[':] ?| ){_PART})?)?"
    r" ?(?:°|DEG|''|'|\")?"
)


class ProjectedError(ValueError):
    """A position in metres, where degrees were expected."""


def _typed(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text[:80].translate(_SIGNS))
    return " ".join(plain.lstrip("'").split())


def parse_number(text: str, unit: str = "", *, among_decimal_commas: bool = False) -> float:
    """With a decimal point or comma, and perhaps `unit` after it."""
    bare = _typed(text).removesuffix(unit).strip()
    separator = "." if among_decimal_commas else ","
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}[{separator}]\d{{3}}", bare):
        decimal = bare.replace(separator, "," if among_decimal_commas else ".")
        raise ValueError(f"{text!r} could be {bare.replace(separator, '')} or {decimal}; write one")
    if re.fullmatch(r"[-+]?\d{1,3}([ ',.])\d{3}(\1\d{3})*(?!\1)[.,]\d+", bare):
        bare = re.sub(r"[ ',.](?=.*[.,])", "", bare)
    bare = re.sub(r"(?<=\d)[ '](?=\d{3}\b)", "", bare)
    if not _NUMBER.fullmatch(bare):
        raise ValueError(f"{text[:40]!r} is not a number")
    return float(bare.replace(",", "."))


def parse_coordinate(text: str, axis: Literal["lat", "lon"]) -> float:
    """Such as 48.2, 48,2, N48.2, 33.45 S or 48°12'11.16"N. The range is not checked."""
    name, sides = ("latitude", "NS") if axis == "lat" else ("longitude", "EW")
    bare, side = _typed(text).upper(), ""
    if letter := re.search(r"^[NSEW]|[NSEW]$", bare):
        bare, side = (bare[: letter.start()] + bare[letter.end() :]).strip(), letter[0]
    if side not in sides:
        raise ValueError(f"{text[:40]!r} is not a {name}: latitude and longitude look swapped")
    if _NUMBER.fullmatch(bare):
        degrees = float(bare.replace(",", "."))
    elif match := _SEXAGESIMAL.fullmatch(bare):
        whole, minutes, seconds = (float(part.replace(",", ".")) for part in match.groups("0")[1:])
        if minutes >= 60 or seconds > 60:
            raise ValueError(f"{text[:40]!r} has more than 60 minutes or seconds")
        degrees = (whole + minutes / 60 + seconds / 3600) * (-1 if match[1] == "-" else 1)
    else:
        raise ValueError(f"{text[:40]!r} is not a {name}, such as 48.2 or 48°12'11\"{sides[0]}")
    if degrees < 0 and side == sides[0]:
        raise ValueError(f"{text[:40]!r} has both a minus sign and {side}; keep one")
    return round(-abs(degrees) if side == sides[1] else degrees, 9)


def split_position(text: str) -> tuple[str, str]:
    """Latitude first, as map sites copy it; but WKT has the longitude first."""
    if point := re.fullmatch(r"POINT ?Z? ?\( ?(\S+) (\S+)( \S+)? ?\)", text, re.IGNORECASE):
        return point[2], point[1]
    # ODK's and Kobo's geopoint goes on with the altitude and the accuracy.
    if point := re.fullmatch(r"(-?\d+\.\d+) (-?\d+\.\d+)( -?[\d.]+){1,2}", text[:200]):
        return point[1], point[2]
    for separator in (";", r",\s", r"(?<=.[NS]),?\s*(?=\d)", r"\s(?=[EW] ?\d)", ",", r"\s+"):
        if len(parts := re.split(separator, text[:200].strip("()[] "))) == 2:
            return parts[0].strip(), parts[1].strip()
    raise ValueError(f"{text[:40]!r} is not a position, such as 48.2, 16.37")


def parse_position(lat_text: str, lon_text: str) -> tuple[float, float]:
    if not (lat_text and lon_text):
        raise ValueError(f"the {'longitude' if lat_text else 'latitude'} is missing")
    lat, lon = parse_coordinate(lat_text, "lat"), parse_coordinate(lon_text, "lon")
    check_position(lat, lon)
    return lat, lon


def check_position(lat: float, lon: float) -> None:
    if max(abs(lat), abs(lon)) > 1000 and min(abs(lat), abs(lon)) > 180:
        raise ProjectedError("these are projected coordinates, such as UTM; give WGS 84 degrees")
    if abs(lat) > 90:
        hint = ": latitude and longitude look swapped" if abs(lat) <= 180 and abs(lon) <= 90 else ""
        raise ValueError(f"latitude {lat:.10g} is not between -90 and 90{hint}")
    if abs(lon) > 180:
        raise ValueError(f"longitude {lon:.10g} is not between -180 and 180")
