"""Notes on photos, and marks: notes on one spot of a photo."""

from dataclasses import dataclass
from uuid import UUID

from tasks_app.access import Scope, scope_field
from tasks_app.models import Photo, PhotoNote
from tasks_app.services.base import locks
from tasks_app.services.findings import statements
from tasks_app.services.findings.statements import Envelope

MAX_PER_PHOTO = 50  # From one volunteer.
MAX_AHEAD_OF_PHOTOS = 2000


@dataclass(frozen=True)
class Content:
    photo_id: UUID
    text: str
    x: float | None = None
    y: float | None = None


def add(scope: Scope, envelope: Envelope, note: Content) -> tuple[PhotoNote, bool]:
    """The note, and whether it is new."""
    on_photo = PhotoNote.objects.filter(photo=note.photo_id)
    with locks.beside_others_in(scope):
        statements.lock_sender(envelope)
        if earlier := statements.sent_before(PhotoNote.objects.all(), envelope):
            return earlier, False
        columns = envelope.columns()
        if Photo.objects.filter(pk=note.photo_id).exists():
            statements.check_welcome(scope, envelope, on_photo, MAX_PER_PHOTO)
        else:
            ahead = PhotoNote.objects.filter(**scope_field(scope))
            statements.check_welcome(scope, envelope, ahead, MAX_AHEAD_OF_PHOTOS)
            columns |= scope_field(scope)
        return PhotoNote.objects.create(**vars(note), **columns), True
