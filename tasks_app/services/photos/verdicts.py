"""Stage I's verdict on a photo and the run's reason, in the reader's language."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from selection.photos import Decision
from selection.prefilter import Status, judge
from selection.results import USABLE_OUTCOMES, Outcome
from selection.task import TaskSpec
from tasks_app.models import Photo


@dataclass(frozen=True)
class WordedVerdict:
    """`checks` names what failed or is unknown: format, time, distance, height or resolution."""

    status: Status
    message: str
    checks: list[str]


@dataclass(frozen=True)
class Flaw:
    """Why Stage III set a picture aside, and what its volunteer can do. Both are untranslated."""

    fault: str
    remedy: str


# Each fault is how one of the engine's reasons begins.
POOR_SHOTS = (
    Flaw("Too small to show anything", gettext_noop("Send the full-size photo, or take it again")),
    Flaw(
        "Blank: the picture is one flat colour",
        gettext_noop("Check the lens and the light, and take it again"),
    ),
    Flaw("Something covers the lens", gettext_noop("Keep fingers clear of it and take it again")),
    Flaw(
        "Blurred: much less sharp than the other photos",
        gettext_noop("Hold still and take it again"),
    ),
)
UNCLEAR = Flaw(gettext_noop("Blurred or unclear"), gettext_noop("Hold still and take it again"))
OFF_TOPIC = Flaw(
    gettext_noop("It does not seem to show the subject"),
    gettext_noop("Face the target and take it again"),
)


def flaw_of(photo: Photo) -> Flaw | None:
    if photo.outcome == Outcome.LOW_QUALITY:
        return next((each for each in POOR_SHOTS if photo.reason.startswith(each.fault)), UNCLEAR)
    return OFF_TOPIC if photo.outcome == Outcome.OFF_TOPIC else None


def awaits_requester(photo: Photo) -> bool:
    """Stage III doubts what it shows. Stage I's `needs_review` is for a value that is missing."""
    return photo.outcome == Outcome.NEEDS_REVIEW and photo.unverified


def verdict_of(photo: Photo, spec: TaskSpec | None) -> WordedVerdict:
    if photo.error:
        return WordedVerdict(Status.FAILED, _(photo.error), [])
    if spec is None:
        message = _("It is not clear which task this photo is for")
        return WordedVerdict(Status.UNKNOWN, message, ["distance"])
    verdict = judge(photo.record(), spec)
    sentences = [_(each.template) % each.values for each in verdict.messages]
    if verdict.status is Status.PASSED:
        sentences.insert(0, _("Meets the task's terms"))
    checks = [each.check for each in verdict.failed + verdict.unknown]
    return WordedVerdict(verdict.status, ". ".join(sentences), checks)


def reason_for_volunteer(photo: Photo, verdict: WordedVerdict) -> str:
    """A run's own reason may name another volunteer's file, so theirs is put generally."""
    if photo.is_hidden:
        return _("Hidden by the requester")
    if photo.decision == Decision.EXCLUDE:
        return _("Not used by the requester")
    if flaw := flaw_of(photo):
        return _(flaw.fault)
    if awaits_requester(photo):
        return _("It may show something else. The requester will decide")
    if photo.outcome not in USABLE_OUTCOMES and verdict.status != Status.PASSED:
        return verdict.message
    if not photo.original and not photo.preview:
        return _("Waiting for the picture to arrive")
    if photo.outcome == Outcome.REDUNDANT or photo.is_rejected_thermal:
        return _("Another photo shows the same view")
    if photo.outcome == Outcome.NEEDS_REVIEW and photo.lat is None:  # Some methods need one.
        return _("The photo does not say where it was taken")
    return {
        Outcome.SELECTED: _("Selected"),
        Outcome.OVER_BUDGET: _("A good photo, but the selected ones add more"),
        Outcome.UNREADABLE: _("The picture could not be read"),
    }.get(Outcome(photo.outcome), _("Being checked"))
