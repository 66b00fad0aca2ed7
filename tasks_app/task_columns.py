"""Which columns of an exported list of tasks are its attributes, so that it imports again."""

from collections.abc import Sequence

ANSWER_PREFIX, ATTRIBUTE_PREFIX = "answer_", "attribute_"
# The answers stand between these two.
BEFORE_ANSWERS, AFTER_ANSWERS = "answered_at", "findings"
COMPUTED = frozenset({
    "progress", "sides", "sides_covered", "sides_needed", "sides_period", "photos", "selected",
    "to_review", "closed", "task_id", "summary", "sides_missing", "sides_weak", "sides_not_needed",
    "station_lat", "station_lon", "station_heading_deg", "changed", "urgent", "graded", "disputed",
    "lat", "lon", BEFORE_ANSWERS, AFTER_ANSWERS,
})  # fmt: skip


def is_own_export(headings: Sequence[str]) -> bool:
    return {"task_id", "sides_covered"} <= set(headings)


def attribute_names(headings: Sequence[str]) -> dict[str, str]:
    """The attribute that each of a list's spare columns holds. Those left out hold none."""
    if not is_own_export(headings):
        return {heading: heading for heading in headings}
    answers: Sequence[str] = ()
    if BEFORE_ANSWERS in headings and AFTER_ANSWERS in headings:
        answers = headings[headings.index(BEFORE_ANSWERS) : headings.index(AFTER_ANSWERS)]
    kept = (each for each in headings if each not in COMPUTED and each not in answers)
    return {heading: heading.removeprefix(ATTRIBUTE_PREFIX) for heading in kept}
