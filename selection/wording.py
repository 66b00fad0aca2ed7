"""Sentences kept apart from their values, so that the web app can translate them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta


def gettext_noop(text: str) -> str:
    """Marks a sentence for the translation catalogue."""
    return text


@dataclass(frozen=True, slots=True)
class Message:
    template: str
    values: Mapping[str, object] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.template % self.values


def metres(distance_m: float) -> str:
    if abs(distance_m) >= 10_000:
        return f"{distance_m / 1000:,.1f} km".replace(".0 ", " ")
    return f"{distance_m:,.{1 if abs(distance_m) < 100 else 0}f} m".replace(".0 ", " ")


def clock(moment: datetime, *, seconds: bool = False) -> str:
    offset = moment.utcoffset() or timedelta()
    hours, minutes = divmod(abs(offset) // timedelta(minutes=1), 60)
    zone = f"{'−' if offset < timedelta() else '+'}{hours}{f':{minutes:02}' if minutes else ''}"
    time = f"{moment:%H:%M:%S}" if seconds else f"{moment:%H:%M}"
    return f"{moment:%Y-%m-%d} {time} UTC{zone if offset else ''}"
