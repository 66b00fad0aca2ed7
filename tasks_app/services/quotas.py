"""Caps on what one task, and one volunteer in it, can store. A campaign counts as one task."""

from http import HTTPStatus

from django.conf import settings
from django.db.models import Count, Q, Sum
from django.utils.translation import gettext as _

from tasks_app.access import Scope
from tasks_app.errors import Refusal
from tasks_app.models import Volunteer

GB = 1_000_000_000


def check_room(scope: Scope, volunteer: Volunteer | None, size_bytes: int, *, is_new: bool) -> None:
    """`volunteer` is None for the task's own team, who may fill all of it."""
    theirs = Q(volunteer=volunteer)
    used = scope.photos.aggregate(
        photos=Count("size_bytes"),
        size=Sum("size_bytes", default=0),
        their_photos=Count("size_bytes", filter=theirs),
        their_size=Sum("size_bytes", filter=theirs, default=0),
    )
    caps = [("photos", "size", settings.TASK_QUOTA_PHOTOS, settings.TASK_QUOTA_GB)]
    messages = [_("This task is full: it holds at most %(photos)s photos or %(size)s GB.")]
    if volunteer:
        limits = settings.VOLUNTEER_QUOTA_PHOTOS, settings.VOLUNTEER_QUOTA_GB
        caps.append(("their_photos", "their_size", *limits))
        messages.append(_("One volunteer can send at most %(photos)s photos or %(size)s GB."))
    for (photos, size, max_photos, max_gb), message in zip(caps, messages, strict=True):
        if used[photos] + is_new > max_photos or used[size] + size_bytes > max_gb * GB:
            text = message % {"photos": f"{max_photos:,}", "size": f"{max_gb:g}"}
            raise Refusal(text, "quota", HTTPStatus.CONFLICT)
