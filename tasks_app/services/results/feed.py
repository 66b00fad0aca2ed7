"""All that the results page draws, in one answer; after that, only what has changed."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from django.db.models import BooleanField, Case, Count, ExpressionWrapper, F, Max, Q, Value, When
from django.utils import timezone
from django.utils.crypto import salted_hmac

from selection.results import USABLE_OUTCOMES
from selection.side_names import cluster_letter
from selection.stations import StationOffer
from tasks_app.models import Task
from tasks_app.models.guidance import FIRST_GAP
from tasks_app.models.photo import DECISIONS, FROM_ABOVE, UNDECIDED
from tasks_app.services.base import scheduling
from tasks_app.services.photos.decisions import AWAITS_REVIEW, IS_HELD, IS_OVERRULED
from tasks_app.services.results import coverage, picks, stations
from tasks_app.services.results.audiences import Audience

PUBLIC_COLUMNS = (
    "id",
    "taken_at",
    "cluster",
    "lat",
    "lon",
    "heading_deg",
    "looks",
    "height_m",
    "outcome",
    "is_usable",
    "sector",
    "other_sectors",
    "band",
    "period",
    "unverified",
    "has_picture",
    "credit",
)
TEAM_COLUMNS = (
    *PUBLIC_COLUMNS,
    "file",
    "volunteer",
    "decision",
    "group",
    "is_held",
    "is_overruled",
    "awaits_review",
    "is_reference",
    "is_approved",
    "blur_state",
    "is_hidden",
    "has_original",
    "is_unsent",
    "preview_mismatch",
)
DERIVED_COLUMNS: dict[str, Any] = {
    "is_usable": ExpressionWrapper(Q(outcome__in=USABLE_OUTCOMES), BooleanField()),
    "has_picture": ExpressionWrapper(Q(is_ready=True, error=""), BooleanField()),
    "has_original": ExpressionWrapper(~Q(original=""), BooleanField()),
    "is_unsent": ExpressionWrapper(Q(original="", preview=""), BooleanField()),
    "decision": Case(
        *(
            When(~Q(**{fact: UNDECIDED[fact]}), then=Value(word.value))
            for word, fact in DECISIONS.items()
        ),
        default=Value(""),
    ),
    "is_held": ExpressionWrapper(IS_HELD, BooleanField()),
    "is_overruled": ExpressionWrapper(IS_OVERRULED, BooleanField()),
    "awaits_review": ExpressionWrapper(AWAITS_REVIEW, BooleanField()),
    # A 360° photo, and one from above, has no heading to draw.
    "looks": Case(
        When(fov_deg__gte=360, then=Value("around")),
        When(FROM_ABOVE, then=Value("down")),
        default=None,
    ),
    "credit": F("credited_as"),
}
# A row is stamped before it is committed, so on PostgreSQL it can appear behind a newer one.
LATE_COMMIT = timedelta(seconds=5)
EPOCH = datetime.fromtimestamp(0, UTC)
MICROSECOND = timedelta(microseconds=1)


@dataclass(frozen=True)
class Cursor:
    """The reader has every row up to `seen_until`, and saw the task as it was at `version`."""

    seen_until: datetime
    version: str

    def __str__(self) -> str:
        return f"{(self.seen_until - EPOCH) // MICROSECOND}-{self.version}"

    @classmethod
    def parse(cls, text: str) -> Self:
        microseconds, _, version = text.partition("-")
        return cls(EPOCH + int(microseconds) * MICROSECOND, version)


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: list[tuple[object, ...]]


@dataclass(frozen=True)
class Unreachable:
    sector: int
    volunteers: int


@dataclass(frozen=True)
class Feed:
    """The whole answer when nothing has changed."""

    cursor: Cursor
    status: scheduling.Status
    total: int


@dataclass(frozen=True)
class ChangedFeed(Feed):
    selection: picks.Picked
    coverage: coverage.Coverage
    unreachable: list[Unreachable]
    station_offer: StationOffer | None
    photos: Table


def read(audience: Audience, since: Cursor | None) -> Feed:
    """Removals are not listed: a reader who holds more rows than `total` starts again."""
    # The task is read before its photos, so the rows are never older than the status.
    task = scheduling.refreshed(audience.task)
    total, latest = audience.photos.aggregate(total=Count("*"), at=Max("changed_at")).values()
    unreachable = _unreachable(task) if audience.is_team else []
    sides = coverage.of_task(task)
    revisions = (task.revision, task.settled_revision, task.current_run_id)
    state = (total, latest, revisions, sides.period, unreachable, task.party_walls)
    cursor = Cursor(
        min(latest or EPOCH, timezone.now() - LATE_COMMIT),
        salted_hmac("results", repr(state)).hexdigest()[:16],
    )
    status = scheduling.status_of(task)
    if since and since.version == cursor.version:
        # While a run is due, a row may still be committed late, so the cursor does not move on.
        return Feed(since if status == "updating" else cursor, status, total)
    picked = picks.picked_for(replace(audience, task=task))
    offer = stations.offer_for(task, sides.spec) if audience.is_team else None
    table = _table(audience, since)
    return ChangedFeed(cursor, status, total, picked, sides, unreachable, offer, table)


def _table(audience: Audience, since: Cursor | None) -> Table:
    columns = TEAM_COLUMNS if audience.is_team else PUBLIC_COLUMNS
    photos = audience.photos.filter(changed_at__gt=since.seen_until) if since else audience.photos
    zone = audience.task.zone
    rows = []
    for pk, taken_at, cluster, *rest in photos.annotate(**DERIVED_COLUMNS).values_list(*columns):
        local_time = taken_at and taken_at.astimezone(zone).isoformat(timespec="seconds")
        letter = None if cluster is None else cluster_letter(cluster)
        rows.append((str(pk), local_time, cluster, *rest, letter))
    return Table((*columns, "cluster_letter"), rows)


def _unreachable(task: Task) -> list[Unreachable]:
    spec = task.spec()
    people = {(report.side(spec), report.volunteer_id) for report in task.reports.all()}
    counts = Counter(sector for sector, _ in people if sector < FIRST_GAP)
    return [Unreachable(sector, count) for sector, count in sorted(counts.items())]
