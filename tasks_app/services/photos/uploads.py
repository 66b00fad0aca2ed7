"""Resumable uploads. Each piece is stored as it comes, so any web server can take the next."""

import secrets
import shutil
from datetime import timedelta
from http import HTTPStatus
from tempfile import TemporaryFile
from typing import IO, Any
from uuid import UUID

from django.core.files.storage import default_storage
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from tasks_app.access import NOT_DELETED, scope_field, scope_of
from tasks_app.errors import Refusal
from tasks_app.models import Photo, Upload
from tasks_app.services.base import locks
from tasks_app.services.photos import intake, pending, removal

LIFE = timedelta(days=3)
MAX_OPEN_PER_VOLUNTEER = 100
MAX_PIECES = 10_000


def begin(submission: intake.Submission, length: int, header: str) -> Upload:
    """Asking again for the same photo gives the upload that is under way.

    `header` is the client's Upload-Metadata, which tus gives back as it came.
    """
    intake.check_welcome(submission, length)
    unfinished = submission.volunteer.uploads.filter(offset__lt=F("length"))
    place = scope_field(submission.scope)
    same = unfinished.filter(metadata__id=str(submission.photo_id), length=length, **place)
    if upload := same.filter(expires_at__gt=timezone.now()).first():
        return upload
    # At the limit the oldest uploads go, or a device that forgot its own would be locked out.
    latest_first = unfinished.order_by("-expires_at").values_list("pk", flat=True)
    if idle := list(latest_first[MAX_OPEN_PER_VOLUNTEER - 1 :]):
        removal.remove_uploads(Upload.objects.filter(pk__in=idle))
    metadata: dict[str, Any] = {
        "header": header,
        "id": str(submission.photo_id),
        "name": submission.name,
        "browser": dict(submission.from_browser),
        "by_team": submission.by_team,
        "continues": submission.continues,
        "only_if_near": submission.only_if_near,
        "device": submission.device_id and str(submission.device_id),
    }
    return Upload.objects.create(
        volunteer=submission.volunteer,
        metadata=metadata,
        length=length,
        expires_at=timezone.now() + LIFE,
        **place,
    )


def append(upload: Upload, offset: int, piece: IO[bytes]) -> None:
    """The offset reaches the length only once the photo is safely stored."""
    size = piece.seek(0, 2)
    piece.seek(0)
    if offset != upload.offset:
        raise _wrong_offset()
    if offset + size > upload.length:
        raise Refusal("That is more than Upload-Length.", "too_large", 413)
    if size == 0:
        return
    if offset + size == upload.length:
        _finish(upload, piece)
    elif len(upload.parts) >= MAX_PIECES:
        raise Refusal(f"An upload comes in at most {MAX_PIECES:,} pieces.", "too_many_pieces")
    else:
        name = f"uploads/{upload.pk.hex}-{offset}-{secrets.token_hex(4)}"
        with pending.storing(name, piece):
            if not _advance(upload, offset=offset + size, parts=[*upload.parts, name]):
                raise _wrong_offset()


def receipt_of(upload: Upload) -> intake.Receipt | None:
    photo = upload.photo_id and Photo.objects.filter(NOT_DELETED, pk=upload.photo_id).first()
    return intake.Receipt(photo, upload.metadata["is_new"]) if photo else None


def expire() -> None:
    removal.remove_uploads(Upload.objects.filter(expires_at__lt=timezone.now()))


def _finish(upload: Upload, last_piece: IO[bytes]) -> None:
    metadata, parts = upload.metadata, upload.parts
    submission = intake.Submission(
        scope_of(upload),
        upload.volunteer,
        metadata["name"],
        UUID(metadata["id"]),
        metadata["browser"],
        metadata["by_team"],
        metadata["continues"],
        metadata["device"] and UUID(metadata["device"]),
        metadata.get("only_if_near", False),
    )
    with TemporaryFile() as whole:
        try:
            for name in parts:
                with default_storage.open(name) as part:
                    shutil.copyfileobj(part, whole)
            shutil.copyfileobj(last_piece, whole)
            whole.seek(0)
            receipt = intake.receive_original(submission, whole)
        except (Refusal, FileNotFoundError) as error:
            removal.remove_uploads(Upload.objects.filter(pk=upload.pk, offset=upload.offset))
            if isinstance(error, Refusal):
                raise
            raise Refusal(_("This upload is gone; start it again."), "gone", 410) from error
    upload.offset, upload.parts, upload.photo_id = upload.length, [], receipt.photo.pk
    kept = {"by_team": submission.by_team, "header": metadata.get("header", "")}
    upload.metadata = {"is_new": receipt.is_new, **kept}
    with locks.beside_others_in(scope_of(upload)):
        Photo.objects.values("pk").get(pk=upload.photo_id)  # Raises if it is withdrawn already.
        upload.save()  # Not an update: dropping a duplicate's record has just removed this row too.
        if parts:
            removal.erase_later(parts, None, [])


def _advance(upload: Upload, **values: Any) -> bool:
    values["expires_at"] = timezone.now() + LIFE
    moved = Upload.objects.filter(pk=upload.pk, offset=upload.offset).update(**values)
    vars(upload).update(values)
    return bool(moved)


def _wrong_offset() -> Refusal:
    return Refusal("Ask for the offset again with HEAD.", "wrong_offset", HTTPStatus.CONFLICT)
