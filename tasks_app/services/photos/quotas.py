"""Caps on what one task, and one volunteer in it, can store. A campaign counts as one task."""

from http import HTTPStatus

from django.conf import settings
from django.core.cache import caches
from django.db.models import Count, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from tasks_app.access import Scope
from tasks_app.errors import Refusal
from tasks_app.models import Photo, Volunteer

GB = 1_000_000_000
# Counting every photo at every upload would be quadratic, so a count is carried forward this long.
RECOUNT_SECONDS = 10


def check_room(scope: Scope, volunteer: Volunteer | None, size_bytes: int, *, is_new: bool) -> None:
    """`volunteer` is None for the task's own team, who may fill all of it."""
    wanted = (int(is_new), size_bytes)
    if volunteer:
        _claim(
            f"{scope.pk}:{volunteer.pk}",
            scope.photos.filter(volunteer=volunteer),
            wanted,
            (settings.VOLUNTEER_QUOTA_PHOTOS, settings.VOLUNTEER_QUOTA_GB),
            _("One volunteer can send at most %(photos)s photos or %(size)s GB."),
        )
    _claim(
        str(scope.pk),
        scope.photos.all(),
        wanted,
        (settings.TASK_QUOTA_PHOTOS, settings.TASK_QUOTA_GB),
        _("This task is full: it holds at most %(photos)s photos or %(size)s GB."),
    )


def _claim(
    whose: str,
    photos: QuerySet[Photo],
    wanted: tuple[int, int],
    caps: tuple[int, float],
    message: str,
) -> None:
    def fits(used: tuple[int, int]) -> bool:
        return used[0] + wanted[0] <= caps[0] and used[1] + wanted[1] <= caps[1] * GB

    key = f"quota:{whose}:{timezone.now().timestamp() // RECOUNT_SECONDS}"
    used = caches["local"].get(key)
    if used is None or not fits(used):
        totals = photos.aggregate(count=Count("*"), size=Sum("size_bytes", default=0))
        used = totals["count"], totals["size"]
    if not fits(used):
        text = message % {"photos": f"{caps[0]:,}", "size": f"{caps[1]:g}"}
        raise Refusal(text, "quota", HTTPStatus.CONFLICT)
    caches["local"].set(key, (used[0] + wanted[0], used[1] + wanted[1]), RECOUNT_SECONDS)
