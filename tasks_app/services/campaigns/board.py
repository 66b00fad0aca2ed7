"""A campaign's board, which is asked for every few seconds and mostly stays the same."""

from functools import cached_property
from importlib.metadata import version
from uuid import UUID

from django.core.cache import caches
from django.db.models import Count, Max, TextField
from django.db.models.functions import Cast
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac

from selection.task import Purpose
from tasks_app.models import Campaign, Photo
from tasks_app.models.task import taking_photos_now
from tasks_app.services.base import scheduling
from tasks_app.services.photos import tray
from tasks_app.services.results import progress
from tasks_app.services.results.progress import Standing

RELEASE = version("triselect")
KEPT_S = 300
# Every zone's offset is a multiple of this, so a time series starts no period in between.
QUARTER_HOUR_S = 900
_SHAPING_A_ROW = (
    *("reference", "title", "lat", "lon", "priority", "angle_interval_deg", "height_bands"),
    *("period", "revision", "settled_revision", "last_run_failed", "current_run", "has_backlog"),
)


class Board:
    """Each task has a stamp that changes whenever its row would.

    The stamps are read before the rows, so a row is never older than its stamp.
    """

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self._stamps = _stamps(campaign)
        self._key = f"board:{campaign.pk}:{campaign.is_closed}:{translation.get_language()}"

    @cached_property
    def version(self) -> str:
        waiting = tray.count_waiting(self.campaign)
        state = (RELEASE, self._key, waiting, self.campaign.participations.count())
        return salted_hmac("board", f"{state}{sorted(self._stamps.values())}").hexdigest()

    def rows(self) -> list[Standing]:
        """The most urgent first. Only tasks that have changed since the last time are loaded."""
        known: dict[str, Standing] = caches["local"].get(self._key, {})
        rows = {stamp: known[stamp] for stamp in self._stamps.values() if stamp in known}
        changed = [pk for pk, stamp in self._stamps.items() if stamp not in known]
        tasks = self.campaign.tasks.filter(pk__in=changed)
        for each in progress.of_tasks(tasks):
            rows[self._stamps[each.task.pk]] = each.standing()
        if changed:
            caches["local"].set(self._key, rows, KEPT_S)
        return sorted(rows.values(), key=lambda row: row.order)


def _stamps(campaign: Campaign) -> dict[UUID, str]:
    """Times are read as text, as parsing thousands of them is slow."""
    tasks = campaign.tasks.order_by()
    closed_at, latest = Cast("closed_at", TextField()), Cast(Max("changed_at"), TextField())
    rows = scheduling.with_backlog(tasks).values_list("pk", closed_at, *_SHAPING_A_ROW)
    photos = Photo.objects.filter(task__in=tasks).values_list("task")
    changes = {row[0]: row[1:] for row in photos.annotate(count=Count("*"), latest=latest)}
    series = taking_photos_now(tasks.filter(purpose=Purpose.TIME_SERIES))
    now = timezone.now().timestamp() // QUARTER_HOUR_S
    clocks = dict.fromkeys(series.values_list("pk", flat=True), now)
    return {pk: f"{pk.int}{row}{changes.get(pk)}{clocks.get(pk)}" for pk, *row in rows}
