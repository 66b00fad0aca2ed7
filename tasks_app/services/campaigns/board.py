"""A campaign's board, which is asked for every few seconds and mostly stays the same.

Building a model and a `Coverage` for each of 5,000 tasks would take over a second. So the board
reads plain columns, keeps JSON as text until it is needed, and words each pattern of sides once.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any
from uuid import UUID

from django.core.cache import caches
from django.db.models import BooleanField, Exists, ExpressionWrapper, F, OuterRef, Q, TextField
from django.db.models.functions import Cast
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac

from selection.sectors import SectorState
from selection.task import Purpose
from tasks_app.models import Assessment, Campaign, Change, Proposal, Run
from tasks_app.models.task import taking_photos_now
from tasks_app.questions import Answers, Question
from tasks_app.services.base import scheduling
from tasks_app.services.campaigns import breakdowns
from tasks_app.services.campaigns.breakdowns import Breakdown, Field
from tasks_app.services.findings import forms, proposals
from tasks_app.services.photos import tray
from tasks_app.services.results import coverage, progress, sides
from tasks_app.services.results.progress import Covering, Standing

RELEASE = version("triselect")
KEPT_S = 300
# Every zone's offset is a multiple of this, so a time series starts no period in between.
QUARTER_HOUR_S = 900


def as_text(name: str) -> Cast:
    return Cast(name, TextField())


def _holds(condition: Q) -> ExpressionWrapper[Any]:
    return ExpressionWrapper(condition, BooleanField())


@dataclass(slots=True)
class Stored:
    """A task's columns. The last five are JSON, as text."""

    pk: UUID
    reference: str
    title: str
    lat: float
    lon: float
    priority: int
    purpose: str
    period: str
    side_count: int | None
    angle_interval_deg: float
    height_bands: int
    current_run: int | None
    revision: int
    last_run_failed: bool
    has_backlog: bool
    is_closed: bool
    is_behind: bool
    has_change: bool
    sides_off: str
    party_walls: str
    station: str | None
    shape: str | None = field(repr=False)
    attributes: str = field(repr=False)


_PLAIN = Stored.__slots__[:15]
_WORKED_OUT: tuple[Any, ...] = (
    _holds(Q(closed_at__isnull=False)),
    _holds(Q(revision__gt=F("settled_revision"))),
    Exists(Change.objects.filter(task=OuterRef("pk"))),
    *map(as_text, Stored.__slots__[-5:]),
)


@dataclass(slots=True)
class Said:
    """What a task's findings add up to."""

    answers: Answers
    is_graded: bool = False
    is_disputed: bool = False
    is_urgent: bool = False
    photos_changed: bool = False


@dataclass(slots=True)
class Row:
    task: Stored
    standing: Standing
    said: Said


class Board:
    """All that `version` stands for is read before the rest, so a row is never older than it."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self._tasks = campaign.tasks.order_by()

    @cached_property
    def version(self) -> str:
        """It changes whenever anything on the board would."""
        campaign = self.campaign
        state = (
            *(RELEASE, campaign.is_closed, translation.get_language(), self.places_version),
            *(tray.count_waiting(campaign), campaign.participations.count(), self._clocks),
            *(self.questions, [(each.pk, each.finding.is_urgent) for each in self.proposals]),
            [row[1:-3] for row in self._columns],
            [self._photo_counts.get(row[0]) for row in self._columns],
            [self._assessments.get(row[0]) for row in self._columns],
        )
        return salted_hmac("board", repr(state)).hexdigest()

    @cached_property
    def places_version(self) -> str:
        """Of the shapes and attributes, which are large and seldom change, so they go apart."""
        texts = (
            f"{each.pk.int}{each.shape}{each.station}{each.attributes}"
            f"{each.side_count}{each.height_bands}{each.party_walls}"
            for each in self._stored
        )
        return hashlib.sha256("".join(texts).encode()).hexdigest()[:32]

    @cached_property
    def rows(self) -> list[Row]:
        """Those that a volunteer called urgent come first, then by priority and name."""
        coverings, picks = self._coverings()
        said, nothing_said = self._said(), Said({})
        rows = []
        for task in self._stored:
            photos, to_review = self._photo_counts.get(task.pk, (0, 0))
            standing = Standing(coverings[task.pk], photos, picks.get(task.pk, 0), to_review)
            rows.append(Row(task, standing, said.get(task.pk, nothing_said)))
        rows.sort(key=_urgency_order)
        return rows

    @cached_property
    def totals(self) -> progress.Totals:
        return progress.totals(self.campaign, [row.standing for row in self.rows])

    @cached_property
    def questions(self) -> list[Question]:
        return forms.questions_of(self.campaign)

    @cached_property
    def proposals(self) -> list[Proposal]:
        waiting = proposals.waiting(self.campaign).filter(finding__isnull=False)
        return list(waiting.select_related("finding").order_by("created_at"))

    @cached_property
    def fields(self) -> dict[str, Field]:
        answers = (row.said.answers for row in self.rows)
        return breakdowns.fields_of(self.campaign, self.questions, answers, self._attributes)

    def breakdown(self, by: Field) -> Breakdown:
        is_answer = by.source == "answer"
        found = [row.said.answers for row in self.rows] if is_answer else self._attributes
        return breakdowns.breakdown(by, [each.get(by.key) for each in found])

    @cached_property
    def _columns(self) -> list[tuple[Any, ...]]:
        tasks = scheduling.with_backlog(self._tasks)
        return sorted(tasks.values_list(*_PLAIN, *_WORKED_OUT), key=lambda row: row[0].int)

    @cached_property
    def _stored(self) -> list[Stored]:
        return [Stored(*row) for row in self._columns]

    @cached_property
    def _photo_counts(self) -> dict[UUID, tuple[int, int]]:
        return progress.photo_counts(self._tasks)

    @cached_property
    def _assessments(self) -> dict[UUID, tuple[Any, ...]]:
        rows = Assessment.objects.filter(task__campaign=self.campaign).values_list(
            "task", *map(as_text, ("answers", "graded", "disputed")), "is_urgent", "photos_changed"
        )
        return {row[0]: row[1:] for row in rows}

    @cached_property
    def _attributes(self) -> list[dict[str, Any]]:
        return _parsed(row.task.attributes for row in self.rows)

    @cached_property
    def _clocks(self) -> dict[UUID, float]:
        """A running time series moves on to its next period with no change to any row."""
        if all(each.purpose != Purpose.TIME_SERIES for each in self._stored):
            return {}
        running = taking_photos_now(self._tasks.filter(purpose=Purpose.TIME_SERIES))
        now = timezone.now().timestamp() // QUARTER_HOUR_S
        return dict.fromkeys(sorted(running.values_list("pk", flat=True)), now)

    def _said(self) -> dict[UUID, Said]:
        answers = _parsed(row[0] for row in self._assessments.values())
        return {
            pk: Said(given, graded != "[]", disputed != "[]", *flags)
            for (pk, (_, graded, disputed, *flags)), given in zip(
                self._assessments.items(), answers, strict=True
            )
        }

    def _coverings(self) -> tuple[dict[UUID, Covering], dict[UUID, int]]:
        """With each task's number of picks."""
        runs = Run.objects.filter(pk__in=self._tasks.values("current_run"))
        texts = runs.values_list("pk", as_text("coverage"), as_text("picks"))
        stored = {pk: (states, picks) for pk, states, picks in texts}
        worded, states_of = cache(_worded), cache(_states)
        coverings, counts, intricate = {}, {}, []
        for task in self._stored:
            run, picks = stored.get(task.current_run or 0, ("[]", "[]"))
            layout = (task.side_count, task.angle_interval_deg, task.height_bands)
            states = states_of(*layout, task.sides_off, task.party_walls, run)
            counts[task.pk] = picks.count('"') // 2
            coverings[task.pk] = worded(states, task.height_bands, task.station is not None)
            # Only the photos themselves tell of one period, or of picks that show no side.
            if task.purpose == Purpose.TIME_SERIES or (counts[task.pk] and sides.is_blank(states)):
                intricate.append(task)
        return coverings | self._from_photos(intricate), counts

    def _from_photos(self, tasks: list[Stored]) -> dict[UUID, Covering]:
        """These take longer, so each is kept under a stamp that changes whenever it would."""
        key = f"board:{self.campaign.pk}:{self.campaign.is_closed}:{translation.get_language()}"
        stamps = {each.pk: self._stamp(each) for each in tasks}
        known: dict[str, Covering] = caches["local"].get(key, {}) if tasks else {}
        found = {pk: known[stamp] for pk, stamp in stamps.items() if stamp in known}
        if changed := stamps.keys() - found.keys():
            loaded = list(coverage.with_runs(self._tasks.filter(pk__in=changed)))
            found |= {pk: Covering.of(each) for pk, each in coverage.of_tasks(loaded).items()}
            caches["local"].set(key, {stamps[pk]: each for pk, each in found.items()}, KEPT_S)
        return found

    def _stamp(self, task: Stored) -> str:
        return f"{task}{self._clocks.get(task.pk)}{self._photo_counts.get(task.pk)}"


def _urgency_order(row: Row) -> tuple[bool, int, str]:
    return not row.said.is_urgent, -row.task.priority, progress.name_order(row.task)


def _parsed(texts: Iterable[str]) -> list[Any]:
    """One call is several times as fast as one for each."""
    return list(json.loads(f"[{','.join(texts)}]"))


def _states(
    side_count: int | None, interval_deg: float, bands: int, off: str, party: str, run: str
) -> tuple[SectorState, ...]:
    sides_off, party_walls, stored = _parsed((off, party, run))
    not_needed = sides_off + party_walls
    return tuple(coverage.stored_states(side_count, interval_deg, bands, not_needed, stored))


def _worded(states: tuple[SectorState, ...], bands: int, is_station: bool) -> Covering:
    is_covered = sides.is_complete(states) and not sides.is_blank(states)
    count = len(states) // bands
    rings = [list(states[start : start + count]) for start in range(0, len(states), count)]
    return Covering(sides.summary(states, is_station=is_station), rings, is_covered)
