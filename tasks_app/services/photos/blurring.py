"""A photo's public copy, in which people are blurred. No other picture of it leaves the team.

People are looked for once, when the copy is first wanted: by a job after an approval, or by the
request that gets there first.
"""

import threading
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from http import HTTPStatus
from io import BytesIO
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from PIL import Image

from selection.blur import Region, blurred
from selection.imaging import UnreadablePhoto, decode, encode_preview
from tasks_app.access import NOT_DELETED, scope_of
from tasks_app.errors import Refusal
from tasks_app.models import Job, Photo
from tasks_app.models.photo import BlurState
from tasks_app.services.base import files, locks
from tasks_app.services.base.jobs import queue
from tasks_app.services.base.jobs.leases import finishing
from tasks_app.services.photos import pictures, removal

NO_PICTURE = "This photo has no picture to blur."
UNCHECKED = "People could not be looked for in this photo, and nobody has checked it."
PHOTOS_IN_A_JOB = 5
MAX_DRAWN_REGIONS = 200
LONGEST_WAIT_SECONDS = 20

_UNSETTLED = (BlurState.NEW, BlurState.WAITING)
_searchers = threading.Semaphore(2)


class CannotBlur(Exception):
    """The message says why."""


def open_blurred(photo: Photo, size: files.Rendition) -> IO[bytes]:
    """Raises `CannotBlur`. Call it outside any transaction, as it may take seconds."""
    require_blurred(photo)
    name = files.blurred_name(photo, size)
    with suppress(FileNotFoundError):
        return default_storage.open(name)
    image = blurred(_picture(photo), photo.regions)
    image.thumbnail((size, size))
    content = encode_preview(image)
    default_storage.save(name, ContentFile(content))
    removal.erase_if_deleted([photo])
    return BytesIO(content)


def require_blurred(photo: Photo) -> None:
    """Raises `CannotBlur` unless the model or a person has said where the people are."""
    find_people(photo)
    if photo.blur_state in _UNSETTLED:
        raise CannotBlur(UNCHECKED)


def find_people(photo: Photo) -> None:
    """Does nothing the second time. Updates `photo`, which is left waiting if there is no model."""
    # Only a worker decodes a photo for the first time.
    if not photo.is_ready or photo.error:
        raise CannotBlur(NO_PICTURE)
    if photo.blur_state not in _UNSETTLED:
        return
    if not _has_model():
        _leave_waiting(Photo.objects.filter(pk=photo.pk))
        photo.refresh_from_db(fields=["blur_state", *files.FIELDS])
        return
    if not _searchers.acquire(timeout=LONGEST_WAIT_SECONDS):
        message = "This picture is being blurred. Try again shortly."
        raise Refusal(message, "busy", HTTPStatus.SERVICE_UNAVAILABLE)
    try:
        photo.refresh_from_db(fields=["blur_state", *files.FIELDS])  # Another may have done it.
        if photo.blur_state in _UNSETTLED:
            _search(photo)
    finally:
        _searchers.release()


def edit(
    photo: Photo,
    *,
    draw: Iterable[Region] = (),
    lift: Collection[str] = (),
    restore: Collection[str] = (),
    is_checked: bool = False,
) -> None:
    """Changes only what it names, so two editors, or a repeat, undo nothing of each other's."""

    def change(row: Photo) -> None:
        regions = {region.id: region for region in (*row.regions, *draw)}
        for key in regions.keys() & {*lift, *restore}:
            regions[key] = replace(regions[key], is_lifted=key in lift)
        kept = [each for each in regions.values() if not (each.is_drawn and each.is_lifted)]
        if sum(each.is_drawn for each in kept) > MAX_DRAWN_REGIONS:
            raise Refusal(f"A photo takes {MAX_DRAWN_REGIONS} drawn regions at most.", "too_many")
        row.blur_regions = [asdict(each) for each in kept]
        if is_checked:
            row.blur_state = BlurState.CHECKED

    _save(photo, change)


def ask_for_search() -> None:
    """Has a worker look for people in every photo that is to leave the team and still needs it."""
    not_begun = Job.objects.filter(kind=Job.Kind.BLUR, payload={}, attempts=0)
    if _to_search().exists() and not not_begun.exists():
        queue.enqueue(Job.Kind.BLUR)


def search_some(job: Job) -> None:
    """Each job takes the next few by id, so a photo that fails holds up no other."""
    photos = _to_search()
    if "after" in job.payload:
        photos = photos.filter(pk__gt=job.payload["after"])
    batch = []
    if _has_model():
        batch = list(photos.select_related("task").order_by("pk")[:PHOTOS_IN_A_JOB])
    else:
        _leave_waiting(photos)
    for photo in batch:
        with suppress(CannotBlur, Refusal, Photo.DoesNotExist):
            find_people(photo)
    with finishing(job):
        # One chain of jobs is enough, as two would search the same photos side by side.
        another = Job.objects.filter(kind=Job.Kind.BLUR, has_failed=False)
        if len(batch) == PHOTOS_IN_A_JOB and not another.exists():
            queue.enqueue(Job.Kind.BLUR, payload={"after": str(batch[-1].pk)})


def _to_search() -> QuerySet[Photo]:
    wanted = Q(is_approved=True) | Q(is_reference=True, task__station__isnull=False)
    return Photo.objects.filter(
        NOT_DELETED, wanted, blur_state__in=_UNSETTLED, is_ready=True, error=""
    )


def _has_model() -> bool:
    from selection.visual import model  # OpenCV loads only in a process that needs it.

    return model.session() is not None


def _search(photo: Photo) -> None:
    from selection.visual import people

    searched, found = files.working_copy(photo), people.find_people(_picture(photo))

    def change(row: Photo) -> None:
        if row.blur_state in _UNSETTLED and files.working_copy(row) == searched:
            row.blur_regions = [*map(asdict, found), *row.blur_regions]
            row.blur_state = BlurState.SEARCHED

    _save(photo, change)


@transaction.atomic
def _leave_waiting(photos: QuerySet[Photo]) -> None:
    new = photos.filter(blur_state=BlurState.NEW)
    locks.take(locks.keys_of(new))
    new.update(blur_state=BlurState.WAITING, changed_at=timezone.now())


def _save(photo: Photo, change: Callable[[Photo], None]) -> None:
    """Applies `change` to the latest row, and erases the copies that it outdates."""
    with locks.alone_in(scope_of(photo)):
        row = Photo.objects.get(pk=photo.pk)
        earlier = set(files.stored_names(row))
        had_copies = row.blur_state not in _UNSETTLED
        change(row)
        row.save(update_fields=["blur_state", "blur_regions", "changed_at"])
        if had_copies and (outdated := earlier - set(files.stored_names(row))):
            removal.erase_later(sorted(outdated), None, [])
    photo.refresh_from_db(fields=["blur_state", *files.FIELDS])


def _picture(photo: Photo) -> Image.Image:
    """Always the same pixels, so that nobody can show in the copy who was not searched for."""
    try:
        with pictures.open_working_copy(photo) as file, pictures.decoders:
            return decode(file, files.Rendition.LARGE)
    except (UnreadablePhoto, FileNotFoundError) as error:
        raise CannotBlur(NO_PICTURE) from error
