"""The requester's decisions on photos. Each has its own field, so that none erases another."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from selection.photos import Decision
from selection.prefilter import Verdict, judge, waivers_for
from selection.results import USABLE_OUTCOMES, Outcome
from selection.task import TaskSpec
from tasks_app.errors import Refusal
from tasks_app.models import Photo, Task
from tasks_app.models.photo import UNDECIDED, BlurState
from tasks_app.services.photos import records
from tasks_app.services.photos.reports import Report

OVERRULE = "overrule"
FACTS = (*UNDECIDED, "is_reference", "is_approved", "is_hidden")
# These favour a photo, and are refused where they could have no effect.
_GRANTS = ("is_pinned", "waivers", "is_confirmed", "is_reference", "is_approved")

HIDDEN = "Hidden, so left alone"
UNREADABLE = "Unreadable, so left alone"
EXCLUDED = "Excluded, so left alone"

_STOPPED = (Outcome.REJECTED, Outcome.NEEDS_REVIEW)
_POOR = (Outcome.OFF_TOPIC, Outcome.LOW_QUALITY)
_HELD_BY_TERMS = Q(outcome__in=_STOPPED, unverified=False)
_HELD_BY_PICTURE = Q(Q(unverified=True) | Q(outcome__in=_POOR), is_confirmed=False)
# Those that "Use anyway" can help.
IS_HELD = Q(_HELD_BY_TERMS | _HELD_BY_PICTURE, is_pinned=False, is_excluded=False, is_hidden=False)
IS_OVERRULED = (Q(is_confirmed=True) | ~Q(waivers={})) & ~_HELD_BY_TERMS & ~_HELD_BY_PICTURE
AWAITS_REVIEW = IS_HELD & (Q(outcome=Outcome.NEEDS_REVIEW) | Q(unverified=True))

Facts = dict[str, Any]


def decide_in(task: Task, ids: Collection[UUID], values: Mapping[str, Any]) -> Report:
    """A photo that has left the task stops a decision, but not the undo of the others."""
    photos = task.photos.filter(pk__in=ids)
    gone = set(ids) - set(photos.values_list("pk", flat=True))
    if gone and not values.get("is_undo"):
        message = "Some of those photos are no longer in this task; nothing was changed."
        raise Refusal(message, "not_found", HTTPStatus.NOT_FOUND)
    report = decide(photos, values)
    for photo_id in gone:
        report.note(photo_id, "No longer in this task")
    return report


@transaction.atomic
def decide(photos: QuerySet[Photo], values: Mapping[str, Any]) -> Report:
    """`values` holds any of `FACTS`, and `decision`. With `is_undo` they are set as given."""
    report, given = Report(), {name: values[name] for name in FACTS if name in values}
    rows = list(photos.defer("from_file", "from_sidecars", "from_browser", "typed"))
    tasks = Task.objects.filter(pk__in={photo.task_id for photo in rows if photo.task_id})
    specs: dict[UUID | None, TaskSpec] = {task.pk: task.spec() for task in tasks}
    wanted: dict[Photo, Facts] = {}
    for photo in rows:
        facts = given
        if not values.get("is_undo"):
            facts = _meaning(values.get("decision"), photo, specs.get(photo.task_id)) | given
            if facts.get("is_pinned"):
                facts.setdefault("is_excluded", False)
            if values.get("decision") == OVERRULE and (why := _nothing_to_overrule(photo)):
                report.note(photo.pk, why)
        wanted[photo] = _possible(photo, facts, report, is_undo=bool(values.get("is_undo")))
    for photo in [each for each in rows if wanted[each].get("is_reference")]:
        replaced = Photo.objects.filter(task=photo.task_id, is_reference=True).exclude(task=None)
        wanted |= {each: {"is_reference": False} for each in replaced}
    _store(wanted, report)
    report.changed = [photo.pk for photo in rows if wanted[photo]]
    return report


def _meaning(word: str | None, photo: Photo, spec: TaskSpec | None) -> Facts:
    """The facts that one of the API's `decision` words stands for."""
    if word in (Decision.ACCEPT, Decision.CONFIRM):
        verdict = _verdict(photo, spec)
        waivers = waivers_for(verdict.failed + verdict.unknown)
        return {"waivers": waivers, "is_confirmed": word == Decision.CONFIRM, "is_excluded": False}
    if word == OVERRULE:
        return {} if _nothing_to_overrule(photo) else _overruling(photo, _verdict(photo, spec))
    words: dict[str | None, Facts] = {
        Decision.PIN: {"is_pinned": True},
        Decision.EXCLUDE: {"is_excluded": True},
        "": UNDECIDED,
    }
    return words.get(word, {})


def _verdict(photo: Photo, spec: TaskSpec | None) -> Verdict:
    return judge(photo.record(), spec) if spec else Verdict()


def _nothing_to_overrule(photo: Photo) -> str | None:
    if photo.is_hidden:
        return HIDDEN
    if photo.error:
        return UNREADABLE
    if photo.is_excluded:
        return EXCLUDED
    if photo.is_pinned or (photo.outcome in USABLE_OUTCOMES and not photo.unverified):
        return "Already in use"
    return None


def _overruling(photo: Photo, verdict: Verdict) -> Facts:
    """Waives the reason that is shown, and no more."""
    if photo.unverified or photo.outcome in _POOR:
        return {"is_confirmed": True}
    verdict = verdict.without(photo.waivers)
    if shown := verdict.failed or verdict.unknown:
        return {"waivers": photo.waivers | waivers_for(shown)}
    return {"is_confirmed": True} if photo.is_rejected_thermal else {}


def _possible(photo: Photo, facts: Facts, report: Report, *, is_undo: bool) -> Facts:
    """What would change, less the grants that could have no effect."""
    changes = {name: value for name, value in facts.items() if value != getattr(photo, name)}
    grants = {name for name in _GRANTS if changes.get(name)}
    has_picture = bool(photo.original or photo.preview)
    # A picture that nobody has seen must not be published, or become the reference.
    if grants & {"is_approved", "is_reference"} and not has_picture:
        why = "The picture has not arrived, so left alone"
    elif is_undo or not grants:
        return changes
    elif facts.get("is_hidden", photo.is_hidden):
        why = HIDDEN
    elif photo.error:
        why = UNREADABLE
    elif "is_reference" in grants and facts.get("is_excluded", photo.is_excluded):
        why = EXCLUDED
    else:
        if not has_picture:
            report.note(photo.pk, "The picture is still on the sender's device")
        elif "is_approved" in grants and photo.blur_state == BlurState.WAITING:
            report.note(photo.pk, "Not shown until someone has checked it for people")
        return changes
    report.note(photo.pk, why)
    return {"is_hidden": True} if changes.get("is_hidden") else {}


def _store(wanted: Mapping[Photo, Facts], report: Report) -> None:
    alike: dict[str, list[UUID]] = defaultdict(list)
    values_of: dict[str, Facts] = {}
    for photo, changes in wanted.items():
        if not changes:
            continue
        earlier = {name: getattr(photo, name) for name in changes}
        report.undo_with(photo.pk, earlier | {"is_undo": True})
        # Marked as pending until the next run, so that a second click overrules nothing more.
        is_stopped = photo.outcome in _STOPPED and not photo.unverified and not photo.is_hidden
        is_lifted = changes.get("waivers") or changes.get("is_confirmed")
        if is_stopped and (is_lifted or changes.get("is_excluded") is False):
            changes = changes | records.AWAITING_RUN
        alike[repr(changes)].append(photo.pk)
        values_of[repr(changes)] = changes
    for key, ids in alike.items():
        records.update_photos(Photo.objects.filter(pk__in=ids), **values_of[key])
