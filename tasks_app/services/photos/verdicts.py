"""Stage I's verdict on a photo, at once and in the reader's language."""

from typing import Any

from django.utils.translation import gettext as _

from selection.photos import Decision
from selection.prefilter import Status, judge
from selection.results import Outcome
from selection.task import TaskSpec
from tasks_app.models import Photo


def verdict_of(photo: Photo, spec: TaskSpec | None) -> dict[str, Any]:
    """`checks` names what failed or is unknown: format, time, distance, height or resolution."""
    if photo.error:
        return {"status": Status.FAILED, "message": _(photo.error), "checks": []}
    if spec is None:
        message = _("It is not clear which task this photo is for")
        return {"status": Status.UNKNOWN, "message": message, "checks": ["distance"]}
    verdict = judge(photo.record(), spec)
    sentences = [_(each.template) % each.values for each in verdict.messages]
    if verdict.status is Status.PASSED:
        sentences.insert(0, _("Meets the task's terms"))
    checks = [each.check for each in verdict.failed + verdict.unknown]
    return {"status": verdict.status, "message": ". ".join(sentences), "checks": checks}


def reason_for_volunteer(photo: Photo, verdict: dict[str, Any]) -> str:
    """A run's own reason may name another volunteer's file, so theirs is put generally."""
    if photo.is_hidden:
        return _("Hidden by the requester")
    if photo.decision == Decision.EXCLUDE:
        return _("Not used by the requester")
    stopped = photo.outcome in (Outcome.REJECTED, Outcome.NEEDS_REVIEW, Outcome.UNREADABLE)
    if stopped or (photo.outcome == Outcome.PENDING and verdict["status"] != Status.PASSED):
        return str(verdict["message"])
    if not photo.original and not photo.preview:
        return _("Waiting for the picture to arrive")
    return {
        Outcome.SELECTED: _("Selected"),
        Outcome.REDUNDANT: _("Another photo shows the same view"),
        Outcome.OVER_BUDGET: _("A good photo, but the selected ones add more"),
        Outcome.OFF_TOPIC: _("It does not seem to show the subject"),
        Outcome.LOW_QUALITY: _("Blurred or unclear, please retake"),
        Outcome.PENDING: _("Being checked"),
    }[Outcome(photo.outcome)]
