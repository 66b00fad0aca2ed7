"""A campaign's board, which is asked for every few seconds and mostly stays the same.

Building a model and a `Coverage` for each of 5,000 tasks would take over a second. So the board
reads plain columns, keeps JSON as text until it is needed, and words each pattern of sides once.
"""

import hashlib
import json
import marshal
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from operator import attrgetter
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.core.cache import caches
from django.db.models import (
    BooleanField,
    Exists,
    ExpressionWrapper,
    F,
    OuterRef,
    Q,
    TextField,
    Value,
)
from django.db.models.functions import Cast, Replace
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac

from selection.periods import period_at
from selection.task import Period, Purpose
from tasks_app.models import Campaign, Change, Proposal, Run
from tasks_app.models.task import taking_photos_now
from tasks_app.questions import Answers, Question, read_questions
from tasks_app.services.base import scheduling
from tasks_app.services.campaigns import breakdowns
from tasks_app.services.campaigns.breakdowns import Breakdown, Field
from tasks_app.services.findings import forms, proposals
from tasks_app.services.photos import tray
from tasks_app.services.results import coverage, progress, sides
from tasks_app.services.results.progress import Covering, Standing

RELEASE = version("triselect")
KEPT_S = 24 * 3600


def as_text(name: str) -> Cast:
    return Cast(name, TextField())


# An id's digits, alike in every database. Thousands of `UUID`s are slow to make and to write.
_HEX_ID = Replace(as_text("pk"), Value("-"), output_field=TextField())


def _holds(condition: Q) -> ExpressionWrapper[Any]:
    return ExpressionWrapper(condition, BooleanField())


class Stored(NamedTuple):
    """A task's columns, and its assessment's. `_READ_AS` has those that are no plain field."""

    hex_id: str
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
    settled_revision: int
    last_run_failed: bool
    has_backlog: bool
    is_closed: bool
    has_change: bool
    asks_own_form: bool
    sides_off: str
    party_walls: str
    station: str | None
    is_urgent: bool | None
    photos_changed: bool | None
    answers: str | None
    graded: str | None
    disputed: str | None
    shape: str | None
    attributes: str

    @property
    def id(self) -> str:
        digits = self.hex_id
        return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"


_READ_AS: dict[str, Any] = {
    "hex_id": _HEX_ID,
    "is_closed": _holds(Q(closed_at__isnull=False)),
    "has_change": Exists(Change.objects.filter(task=OuterRef("pk"))),
    **{name: F(f"assessment__{name}") for name in ("is_urgent", "photos_changed")},
    **{name: as_text(f"assessment__{name}") for name in ("answers", "graded", "disputed")},
    **{
        name: as_text(name)
        for name in ("sides_off", "party_walls", "station", "shape", "attributes")
    },
}
_BUT_ID_AND_PLACE = slice(1, -2)
_PHOTO_COUNT = re.compile(r'"photos": \d+')


@dataclass(slots=True)
class Row:
    task: Stored
    standing: Standing
    answers: Answers

    @property
    def flags(self) -> list[str]:
        task = self.task
        flags = (
            ("urgent", task.is_urgent),
            ("changed", task.has_change),
            ("graded", task.graded not in (None, "[]")),
            ("disputed", task.disputed not in (None, "[]")),
            ("regrade", task.photos_changed),
        )
        return [name for name, holds in flags if holds]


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
            *(tray.count_waiting(campaign), progress.count_volunteers(campaign)),
            *(self.questions, [(each.pk, each.finding.is_urgent) for each in self.proposals]),
            _digest([self._clocks]),
            _digest([[each[_BUT_ID_AND_PLACE] for each in self._stored], self._photo_counts]),
        )
        return salted_hmac("board", repr(state)).hexdigest()

    @cached_property
    def places_version(self) -> str:
        """Of the shapes and attributes, which are large and seldom change, so they go apart."""
        place_of = attrgetter(
            "hex_id", "shape", "station", "attributes", "side_count", "height_bands", "party_walls"
        )
        return _digest(list(map(place_of, self._stored)))

    @cached_property
    def rows(self) -> list[Row]:
        """Those that a volunteer called urgent come first, then by priority and name."""
        answers = _parsed(each.answers or "{}" for each in self._stored)
        return sorted(map(Row, self._stored, self._standings(), answers), key=_urgency_order)

    @cached_property
    def totals(self) -> progress.Totals:
        return progress.totals(self.campaign, [row.standing for row in self.rows])

    @cached_property
    def questions(self) -> list[Question]:
        """Mostly every task asks the campaign's own form, which spares grouping thousands."""
        if all(each.asks_own_form for each in self._stored):
            return read_questions(forms.own_form(self.campaign))
        return forms.questions_of(self.campaign)

    @cached_property
    def proposals(self) -> list[Proposal]:
        waiting = proposals.waiting(self.campaign).filter(finding__isnull=False)
        return list(waiting.select_related("finding").order_by("created_at"))

    @cached_property
    def fields(self) -> dict[str, Field]:
        answers = (row.answers for row in self.rows)
        return breakdowns.fields_of(self.campaign, self.questions, answers, self._attributes)

    def breakdown(self, by: Field) -> Breakdown:
        is_answer = by.source == "answer"
        found = [row.answers for row in self.rows] if is_answer else self._attributes
        return breakdowns.breakdown(by, [each.get(by.key) for each in found])

    @cached_property
    def _stored(self) -> list[Stored]:
        own_form = _holds(Q(questions=forms.own_form(self.campaign)))
        read_as = _READ_AS | {"asks_own_form": own_form}
        columns = (read_as.get(name, name) for name in Stored._fields)
        rows = scheduling.with_backlog(self._tasks).values_list(*columns)
        return sorted(map(Stored._make, rows), key=attrgetter("hex_id"))

    @cached_property
    def _photo_counts(self) -> list[tuple[int, int]]:
        counts = progress.photo_counts(self._tasks)
        return [counts.get(each.hex_id, (0, 0)) for each in self._stored]

    @cached_property
    def _attributes(self) -> list[dict[str, Any]]:
        return _parsed(row.task.attributes for row in self.rows)

    @cached_property
    def _clocks(self) -> dict[str, str]:
        """A running time series moves on to its next period with no change to any row."""
        if all(each.purpose != Purpose.TIME_SERIES for each in self._stored):
            return {}
        running = taking_photos_now(self._tasks.filter(purpose=Purpose.TIME_SERIES))
        now = timezone.now()
        present = cache(lambda zone, each: period_at(now.astimezone(ZoneInfo(zone)), Period(each)))
        rows = sorted(running.values_list(_HEX_ID, "timezone", "period"))
        return {hex_id: present(zone, period) for hex_id, zone, period in rows}

    def _standings(self) -> list[Standing]:
        stored = _run_texts(self._tasks.values("current_run"))
        # A run that was replaced since its task was read is fetched by itself.
        stored |= _run_texts({each.current_run for each in self._stored} - {None, *stored})
        covering_of, standings, intricate = _covering_by_pattern(), [], {}
        for task, (photos, to_review) in zip(self._stored, self._photo_counts, strict=True):
            run, picks = stored.get(task.current_run or 0, ("[]", "[]"))
            layout = (task.side_count, task.angle_interval_deg, task.height_bands)
            # How many photos a side has does not matter here, and would set most tasks apart.
            pattern = (task.sides_off, task.party_walls, _PHOTO_COUNT.sub('"photos": 0', run))
            covering, is_blank = covering_of(*layout, *pattern, task.station is not None)
            standings.append(Standing(covering, photos, picks.count('"') // 2, to_review))
            # Only the photos themselves tell of one period, or of picks that show no side.
            if task.purpose == Purpose.TIME_SERIES or (is_blank and picks != "[]"):
                state = [
                    task.hex_id,
                    task[_BUT_ID_AND_PLACE],
                    photos,
                    self._clocks.get(task.hex_id),
                ]
                intricate[task.hex_id] = _digest(state), standings[-1]
        for pk, covering in self._from_photos({pk: each[0] for pk, each in intricate.items()}):
            intricate[pk][1].covering = covering
        return standings

    def _from_photos(self, stamps: dict[str, str]) -> Iterable[tuple[str, Covering]]:
        """These take longer, so each is kept under a stamp that changes whenever it would."""
        key = f"board:{self.campaign.pk}:{self.campaign.is_closed}:{translation.get_language()}"
        known: dict[str, Covering] = caches["local"].get(key, {}) if stamps else {}
        found = {pk: known[stamp] for pk, stamp in stamps.items() if stamp in known}
        if changed := stamps.keys() - found.keys():
            loaded = list(coverage.with_runs(self._tasks.filter(pk__in=changed)))
            alike: dict[str, Covering] = {}  # Equal ones are kept once, and so load faster.
            for pk, each in coverage.of_tasks(loaded).items():
                covering = Covering.of(each)
                found[pk.hex] = alike.setdefault(repr(covering), covering)
            caches["local"].set(key, {stamps[pk]: each for pk, each in found.items()}, KEPT_S)
        return found.items()


def _run_texts(ids: Iterable[Any]) -> dict[int, tuple[str, str]]:
    texts = Run.objects.filter(pk__in=ids).values_list("pk", as_text("coverage"), as_text("picks"))
    return {pk: (states, picks) for pk, states, picks in texts}


def _urgency_order(row: Row) -> tuple[bool, int, str]:
    return not row.task.is_urgent, -row.task.priority, progress.name_order(row.task)


def _digest(plain_values: list[Any]) -> str:
    """Several times as fast as `repr`. Version 2 writes equal values alike, wherever they lie."""
    return hashlib.sha256(marshal.dumps(plain_values, 2)).hexdigest()[:32]


def _parsed(texts: Iterable[str]) -> list[Any]:
    """One call is several times as fast as one for each."""
    return list(json.loads(f"[{','.join(texts)}]"))


def _covering_by_pattern() -> Callable[..., tuple[Covering, bool]]:
    """Made anew for each board, since the words are in its reader's language."""

    @cache
    def covering(
        side_count: int | None,
        interval_deg: float,
        bands: int,
        off: str,
        party: str,
        run: str,
        is_station: bool,
    ) -> tuple[Covering, bool]:
        sides_off, party_walls, stored = _parsed((off, party, run))
        not_needed = sides_off + party_walls
        states = coverage.stored_states(side_count, interval_deg, bands, not_needed, stored)
        is_blank, count = sides.is_blank(states), len(states) // bands
        rings = [states[start : start + count] for start in range(0, len(states), count)]
        words = sides.summary(states, is_station=is_station)
        return Covering(words, rings, sides.is_complete(states) and not is_blank), is_blank

    return covering
