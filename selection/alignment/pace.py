"""How fast a time-lapse plays, in the page and as a video."""

SLOWEST, FASTEST = 2, 12
SECONDS_AIMED_AT = 15


def frames_per_second(count: int) -> int:
    return min(max(count // SECONDS_AIMED_AT, SLOWEST), FASTEST)
