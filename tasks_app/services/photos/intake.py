"""Takes in a photo's record, preview and original, in any order and any number of times."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from http import HTTPStatus
from typing import IO, Any, TypeVar
from uuid import UUID, uuid4

from django.db import IntegrityError
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from selection.metadata import read_head, read_record
from selection.prefilter import Status, judge
from selection.records import PhotoRecord
from tasks_app.access import NOT_DELETED, Scope, participations, scope_field, scope_of
from tasks_app.errors import Refusal
from tasks_app.models import Campaign, Job, Photo, Task, Volunteer
from tasks_app.services.base import files, locks, scheduling
from tasks_app.services.base.jobs import queue
from tasks_app.services.photos import pending, quotas, records, removal
from tasks_app.services.photos.duplicates import hand_over_words
from tasks_app.services.photos.sorting import Sorter
from tasks_app.services.photos.verdicts import verdict_of

MAX_PREVIEW_SIDE_PX = 2560
MAX_PREVIEW_BYTES = 3_000_000
NAME_LENGTH = 255

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Submission:
    """Who sends a photo, where to, and what their browser measured at the shutter."""

    scope: Scope
    volunteer: Volunteer
    name: str
    photo_id: UUID = field(default_factory=uuid4)
    from_browser: Mapping[str, Any] = field(default_factory=dict)
    by_team: bool = False
    continues: bool = False  # The sender has had a receipt for an earlier part.
    device_id: UUID | None = None  # Whom this browser sent as, before its user signed in.
    only_if_near: bool = False


@dataclass(frozen=True)
class Receipt:
    """`photo` may be another volunteer's, when the bytes were there already."""

    photo: Photo
    is_new: bool


def receive_record(submission: Submission, head: bytes) -> Receipt | None:
    """Judges a photo by its leading bytes. None when they do not hold the whole record."""
    return _again_after_a_race(lambda: _keep_record(submission, head))


def receive_preview(photo: Photo, file: IO[bytes]) -> Receipt:
    if photo.preview or photo.original:
        return Receipt(photo, is_new=False)
    record = _readable(read_record(file, photo.file))
    long_side_px = max(record.width_px or 0, record.height_px or 0)
    if long_side_px > MAX_PREVIEW_SIDE_PX or file.seek(0, 2) > MAX_PREVIEW_BYTES:
        limits = f"{MAX_PREVIEW_SIDE_PX} pixels on its long side, and {MAX_PREVIEW_BYTES:,} bytes"
        raise Refusal(f"A preview is at most {limits}.", "preview_too_large")
    sha256 = files.sha256_of(file)
    name = files.new_name("previews", photo.pk, record.format or "bin")
    with pending.storing(name, file), locks.beside_others_in(scope_of(photo)):
        bare = Photo.objects.filter(pk=photo.pk, preview="", original="")
        is_new = bool(bare.update(preview=name, preview_sha256=sha256, changed_at=timezone.now()))
        _reload(photo)
        if is_new:
            queue.enqueue(Job.Kind.PREPARE, task=photo.task, photo=photo)
        else:
            removal.erase_later([name], None, [])
    return Receipt(photo, is_new)


def receive_original(submission: Submission, file: IO[bytes]) -> Receipt:
    record = _readable(read_record(file, submission.name))
    sha256 = files.sha256_of(file)
    return _again_after_a_race(lambda: _keep_original(submission, record, sha256, file))


def check_welcome(submission: Submission, size_bytes: int) -> None:
    """Refuses an original before it travels."""
    _check_welcome(submission, size_bytes, is_new=_earlier_part(submission) is None)


def refuse_if_far_away(photo: Photo) -> None:
    """It may have been taken at the volunteer's home, so they are asked before it is stored."""
    if photo.task:
        verdict = verdict_of(photo, photo.task.spec())
        if verdict.status != Status.FAILED:
            return
        tasks, reason = Task.objects.filter(pk=photo.task.pk), verdict.message
    else:
        tasks = Task.objects.filter(campaign=photo.campaign)
        reason = _("It was taken far from every task of this campaign")
    if tasks.exists() and not Sorter(tasks).reaches(photo.record()):
        raise Refusal(reason, "far_away", HTTPStatus.UNPROCESSABLE_ENTITY)


def _check_welcome(submission: Submission, size_bytes: int, *, is_new: bool) -> None:
    if is_new:  # A photo whose record has arrived has met the deadline.
        _check_open(submission)
    volunteer = None if submission.by_team else submission.volunteer
    quotas.check_room(submission.scope, volunteer, size_bytes, is_new=is_new)


def _check_open(submission: Submission) -> None:
    """Deadlines go by capture time: what was shot in time has the grace period to arrive."""
    scope, shot = submission.scope, submission.from_browser.get("taken_at")
    if scope.is_closed_to(datetime.fromisoformat(shot) if shot else None):
        raise Refusal(_("This task is closed."), "closed", HTTPStatus.CONFLICT)
    if submission.by_team or isinstance(scope, Campaign) or scope.ends_at is None:
        return
    # A task may ask for photos from a time already past, so its grace starts no sooner than it.
    if timezone.now() > max(scope.ends_at, scope.created_at) + scope.grace:
        raise Refusal(_("The time for sending photos is over."), "closed", HTTPStatus.CONFLICT)


def _again_after_a_race(keep: Callable[[], Answer]) -> Answer:
    """The same photo came twice at once, or the task that it was sorted into has just gone."""
    try:
        return keep()
    except (IntegrityError, Task.DoesNotExist):
        return keep()


def _keep_record(submission: Submission, head: bytes) -> Receipt | None:
    if photo := _earlier_part(submission):
        return Receipt(photo, is_new=False)
    _check_welcome(submission, 0, is_new=True)
    record = read_head(head, submission.name)
    if record is None:
        return None
    photo = _new_photo(submission, _readable(record))
    with locks.beside_others_in(scope_of(photo)):
        photo.save(force_insert=True)
        if photo.task and judge(photo.record(), photo.task.spec()).failed:
            scheduling.mark_changed(photo.task_id)  # Its picture may never be sent.
    return Receipt(photo, is_new=True)


def _keep_original(
    submission: Submission, record: PhotoRecord, sha256: str, file: IO[bytes]
) -> Receipt:
    earlier = _earlier_part(submission)
    if earlier and earlier.original:
        if earlier.sha256 != sha256:
            raise _id_taken()
        return Receipt(earlier, is_new=False)
    photo = earlier or _new_photo(submission, record)
    if earlier:
        photo.from_file = record.to_json()
        records.merge_into(photo)
    if twin := _twin(photo, sha256):
        hand_over_words(photo, twin)
        if earlier:
            removal.remove_photos(Photo.objects.filter(pk=earlier.pk))
        return Receipt(twin, is_new=False)
    size_bytes = file.seek(0, 2)
    _check_welcome(submission, size_bytes, is_new=earlier is None)
    name = files.new_name("originals", photo.pk, record.format or "bin")
    with pending.storing(name, file), locks.beside_others_in(scope_of(photo)):
        photo.original, photo.sha256, photo.size_bytes = name, sha256, size_bytes
        if earlier:
            _attach_original(photo)
        else:
            photo.save(force_insert=True)
        queue.enqueue(Job.Kind.PREPARE, task=photo.task, photo=photo)
    return Receipt(photo, is_new=True)


def _attach_original(photo: Photo) -> None:
    """Merges again under a lock, as a correction may have landed while the file was stored."""
    waiting = Photo.objects.filter(pk=photo.pk, original="")
    names = ("original", "sha256", "size_bytes", "from_file")
    is_first = waiting.update(**{name: getattr(photo, name) for name in names})
    _reload(photo)
    if not is_first:
        raise IntegrityError("The photo got its original meanwhile.")
    records.remerge([photo])


def _reload(photo: Photo) -> None:
    """Raises `DoesNotExist` for one that was deleted while its file was stored."""
    photo.refresh_from_db(from_queryset=Photo.objects.filter(NOT_DELETED))


def _earlier_part(submission: Submission) -> Photo | None:
    photo = _first(Photo.objects.filter(pk=submission.photo_id))
    if photo is None:
        if submission.continues:
            raise Refusal("This photo has been deleted.", "deleted", HTTPStatus.NOT_FOUND)
        return None
    scope = submission.scope
    # A photo loses its campaign when its task leaves one, and its original must still get through.
    places = (scope.pk, None) if isinstance(scope, Campaign) else (scope.pk,)
    sent_to = photo.campaign_id if isinstance(scope, Campaign) else photo.task_id
    senders = {submission.volunteer.pk, submission.device_id} - {None}
    is_theirs = photo.volunteer_id in senders and (submission.by_team or not photo.by_team)
    if not is_theirs or sent_to not in places:
        raise _id_taken()
    return photo


def _twin(photo: Photo, sha256: str) -> Photo | None:
    same_place = Q(task=photo.task) if photo.task else Q()
    if photo.campaign:
        same_place |= Q(campaign=photo.campaign)
    return _first(Photo.objects.filter(same_place, ~Q(sha256=""), sha256=sha256))


def _first(photos: QuerySet[Photo]) -> Photo | None:
    """Nearly always there is none, and `exists()` finds that out faster than `first()`."""
    return photos.first() if photos.exists() else None


def _new_photo(submission: Submission, record: PhotoRecord) -> Photo:
    photo = Photo(
        id=submission.photo_id,
        volunteer=submission.volunteer,
        by_team=submission.by_team,
        credited_as=submission.volunteer.nickname,
        licence=_licence(submission),
        file=submission.name[-NAME_LENGTH:],
        from_file=record.to_json(),
        from_browser=dict(submission.from_browser),
        **scope_field(submission.scope),
    )
    records.merge_into(photo)
    if submission.only_if_near and not submission.by_team:
        refuse_if_far_away(photo)
    return photo


def _licence(submission: Submission) -> str:
    """The one that the volunteer agreed to, even if the task has changed its own since."""
    if submission.by_team:
        return submission.scope.licence
    agreed = participations(submission.volunteer, submission.scope).values_list("agreed_licence")
    return next((licence for (licence,) in agreed if licence), submission.scope.licence)


def _readable(record: PhotoRecord) -> PhotoRecord:
    if record.error:
        raise Refusal(_(record.error), "unreadable")
    return record


def _id_taken() -> Refusal:
    return Refusal(_("That id belongs to another photo."), "id_taken", HTTPStatus.CONFLICT)
