"""Dates and times as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from dateutil import parser as dates

_ADVICE = "write it like 2026-03-14 10:30"
# What is read against two different defaults, and agrees, was really written.
_DEFAULTS = (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))  # noqa: DTZ001


def is_day_first(texts: Iterable[str]) -> bool | None:
    """Whether 03/04/2026 is in April, if some date in the table shows it."""
    found = [match for text in texts if (match := _day_and_month(text))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in found)
    month_first = any(int(match[3]) > 12 for match in found)
    return None if day_first == month_first else day_first


def parse_moment(text: str, day_first: bool | None, *, needs_time: bool = True) -> datetime:
    """Raises `ValueError` with the cause. Without `needs_time`, a bare day is its midnight."""
    if re.fullmatch(r"1\d{9}(\.\d+|\d{3})?", text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    if re.fullmatch(r"[3-6]\d{4}[.,]\d+", text):  # A spreadsheet's count of days.
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return datetime.fromisoformat("1899-12-30") + timedelta(seconds=seconds)
    short = _day_and_month(text)
    if short and day_first is None and int(short[1]) != int(short[3]):
        raise ValueError(f"the day and month of {text[:40]!r} could be either way round; {_ADVICE}")
    spelled = re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", text[:80])
    spelled = re.sub(r"(UTC|GMT)(?=[-+])", "", spelled)  # dateutil would flip this offset's sign.
    defaults = _DEFAULTS if needs_time else [each.replace(hour=0) for each in _DEFAULTS]
    try:
        first, second = (
            dates.parse(spelled, default=each, dayfirst=bool(short and day_first), tzinfos=_offset)
            for each in defaults
        )
        is_whole = first == second and 1900 < first.year < 2200
    except (ValueError, OverflowError):
        is_whole = False
    if not is_whole:
        raise ValueError(f"{text[:40]!r} is not a date{' with a time' * needs_time}; {_ADVICE}")
    return first


def _day_and_month(text: str) -> re.Match[str] | None:
    return re.search(r"(?<![\d:./-])(\d\d?)([-/.])(\d\d?)\2\d\d", text)


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        raise ValueError("An abbreviation such as CST names several zones")
    return seconds
