"""What the printable report of a task or a campaign holds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from uuid import UUID

from django.db.models import Count
from django.utils.text import capfirst

from selection.records import Source
from selection.results import Outcome
from selection.side_names import seen_as
from selection.wording import clock
from tasks_app import access
from tasks_app.access import Scope
from tasks_app.exports.contents import Export, Which
from tasks_app.exports.plan import Plan, campaign_plan, task_plan
from tasks_app.exports.rows import Row
from tasks_app.exports.task_table import Target
from tasks_app.models import Campaign
from tasks_app.models.joinable import Licence
from tasks_app.models.photo import OUTCOME_LABELS
from tasks_app.services.basemaps.backdrops import Backdrops
from tasks_app.services.campaigns import breakdowns
from tasks_app.services.campaigns.breakdowns import COVERAGE_GROUPS, Breakdown, Field, Group
from tasks_app.services.findings import forms
from tasks_app.services.results import progress
from tasks_app.services.results.progress import TaskProgress

POSITION_NOTES: dict[str | None, str] = {Source.BROWSER: "from the browser", Source.TYPED: "typed"}
# Some browsers leave lazy pictures out of a print, so only a very long report has them.
MAX_EAGER_PICTURES = 600
# Past this, a campaign's report lists its tasks, and their pictures follow in parts of this size.
MAX_PICTURES = 2000


@dataclass(frozen=True)
class Caption:
    """A photo, with those of its facts that need putting into words."""

    row: Row
    side: str | None
    period_start: str
    taken: str | None
    place_note: str | None
    licence: str
    outcome: str


@dataclass(frozen=True)
class Section:
    """A task. With no `plan`, it is only a line in its campaign's table."""

    number: int
    target: Target
    group: Group | None
    part: int
    plan: Plan | None = None
    answers: Sequence[tuple[str, str, str]] = ()  # The question, the answer, and whose word it is.
    attributes: Sequence[tuple[str, str]] = ()
    picks: Sequence[Caption] = ()
    others: Sequence[Caption] = ()
    outcomes: Sequence[tuple[str, int]] = ()
    starts: str | None = None
    ends: str | None = None

    @property
    def progress(self) -> TaskProgress:
        return self.target.progress


class Report:
    """`by` names the answer or attribute that colours it; without one, the grade does."""

    def __init__(self, scope: Scope, which: Which, by: str = "", part: int | None = None) -> None:
        self.scope, self._export, self._backdrops = scope, Export(scope, which), Backdrops()
        # By name, so that the plan's numbers run as the requester's own ids do.
        self.targets = sorted(self._export.targets, key=lambda each: progress.name_order(each.task))
        self._questions = forms.questions_of(scope)
        answers = (each.assessment.answers for each in self.targets)
        attributes = (each.task.attributes for each in self.targets)
        self.fields = breakdowns.fields_of(scope, self._questions, answers, attributes)
        self.field = self.fields.get(by) if by else breakdowns.grade_field(self._questions)
        self._grades = self._breakdown(self.field) if self.field else None
        self._lines = _sections(self.targets, self._grades, which)
        self.parts = [list(each) for _, each in groupby(self._lines, attrgetter("part"))]
        has_parts = len(self.parts) > 1
        self.part = part if has_parts and part in range(1, len(self.parts) + 1) else None
        self.is_brief = has_parts and not self.part
        self._listed = self.parts[self.part - 1] if self.part else self._lines
        if self.part:
            self._export.only_tasks = [each.target.task.pk for each in self._listed]

    @cached_property
    def sections(self) -> list[Section]:
        """A campaign's task that has no photos stays a line in its table."""
        if self.is_brief:
            return self._listed
        outcomes, is_alone = _outcome_counts(self.scope), not isinstance(self.scope, Campaign)
        return [
            self._in_detail(each, outcomes[each.target.task.pk])
            if is_alone or each.progress.photos
            else each
            for each in self._listed
        ]

    @property
    def is_lazy(self) -> bool:
        return sum(each.progress.selected for each in self._listed) > MAX_EAGER_PICTURES

    @property
    def unsorted(self) -> list[Caption]:
        return [] if self.is_brief else _captions(self._photos[None], None)

    @property
    def totalled(self) -> list[Breakdown]:
        """The one that colours the report comes first."""
        others = (each for each in breakdowns.totalled(self._questions) if each != self.field)
        return [*filter(None, [self._grades]), *map(self._breakdown, others)]

    @property
    def plan(self) -> Plan | None:
        tasks = [each.progress for each in self.targets]
        return campaign_plan(tasks, self._groups, self._backdrops) if tasks else None

    @property
    def key(self) -> list[Group]:
        """The groups that the plan shows."""
        shown = set(self._groups)
        groups = self._grades.groups if self._grades else COVERAGE_GROUPS.values()
        return [each for each in groups if each in shown]

    @cached_property
    def _groups(self) -> list[Group]:
        return [each.group or COVERAGE_GROUPS[each.progress.stage] for each in self._lines]

    @cached_property
    def _photos(self) -> dict[str | None, list[Row]]:
        by_task: dict[str | None, list[Row]] = defaultdict(list)
        for photo in self._export.rows():
            by_task[photo.task_id].append(photo)
        return by_task

    def _breakdown(self, field: Field) -> Breakdown:
        return breakdowns.breakdown(field, [each.value_of(field) for each in self.targets])

    def _in_detail(self, section: Section, counts: dict[str, int]) -> Section:
        each, task = section.progress, section.target.task
        own, spec = self._photos[str(task.pk)], each.coverage.spec
        picks = [photo for photo in own if photo.outcome == Outcome.SELECTED]
        texts = map(breakdowns.value_text, task.attributes.values())
        return replace(
            section,
            plan=task_plan(each, picks, self._backdrops),
            answers=_answers(section.target, self.fields),
            attributes=[pair for pair in zip(task.attributes, texts, strict=True) if pair[1]],
            picks=_captions(picks, each),
            others=_captions([photo for photo in own if photo.outcome != Outcome.SELECTED], each),
            outcomes=[(OUTCOME_LABELS[name], counts[name]) for name in Outcome if name in counts],
            starts=clock(spec.starts_at) if spec.starts_at else None,
            ends=clock(spec.ends_at) if spec.ends_at else None,
        )


def _sections(targets: list[Target], grades: Breakdown | None, which: Which) -> list[Section]:
    sections, part, pictures = [], 1, 0
    for at, target in enumerate(targets):
        own = target.progress.photos if which is Which.ALL else target.progress.selected
        if pictures and pictures + own > MAX_PICTURES:
            part, pictures = part + 1, 0
        pictures += own
        sections.append(Section(at + 1, target, grades.group_of(at) if grades else None, part))
    return sections


def _answers(target: Target, fields: dict[str, Field]) -> list[tuple[str, str, str]]:
    said = target.assessment

    def whose(key: str) -> str:
        source = "an editor's grade" if key in said.graded else "a volunteer's answer"
        return f"{source}; answers differ" if key in said.disputed else source

    answered = (
        each for each in fields.values() if each.source == "answer" and each.key in said.answers
    )
    return [
        (each.label, breakdowns.value_text(said.answers[each.key]), whose(each.key))
        for each in answered
    ]


def _captions(photos: list[Row], home: TaskProgress | None) -> list[Caption]:
    """Photos in the tray have no `home`, so their times stay as their cameras gave them."""
    zone = home.task.zone if home else None
    sides = {(side.band, side.sector) for side in home.coverage.sides} if home else set()

    def shown(photo: Row) -> str | None:
        if home is None or photo.sector is None or (photo.band, photo.sector) not in sides:
            return None
        words = seen_as((photo.sector, *photo.other_sectors), photo.band, home.coverage.spec)
        return capfirst(words.removeprefix("of "))

    def caption(photo: Row) -> Caption:
        taken = datetime.fromisoformat(photo.taken_at) if photo.taken_at else None
        period = photo.period or ""
        return Caption(
            photo,
            side=shown(photo),
            period_start=clock(datetime.fromisoformat(period)) if "T" in period else period,
            taken=clock(taken.astimezone(zone or taken.tzinfo)) if taken else None,
            place_note=POSITION_NOTES.get(photo.position_source),
            licence=str(Licence(photo.licence).label),
            outcome=OUTCOME_LABELS[photo.outcome],
        )

    return [caption(photo) for photo in photos]


def _outcome_counts(scope: Scope) -> dict[UUID | None, dict[str, int]]:
    counts: dict[UUID | None, dict[str, int]] = defaultdict(dict)
    photos = access.photos_in(scope).filter(is_hidden=False)
    for task_id, outcome, count in photos.values_list("task", "outcome").annotate(Count("pk")):
        counts[task_id][outcome] = count
    return counts
