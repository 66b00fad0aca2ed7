"""Tasks as a layer: their progress, then their answers, then their attributes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

from django.db.models import QuerySet
from django.utils import translation

from selection.sectors import SectorState
from selection.tables.rows import find_columns
from tasks_app import questions, task_columns
from tasks_app.exports import layers
from tasks_app.exports.layers import Feature, Geometry, Layer, Record, Types, free_name
from tasks_app.models import Assessment, Change, Task
from tasks_app.questions import Kind
from tasks_app.services.campaigns.breakdowns import Field
from tasks_app.services.results import sides
from tasks_app.services.results.progress import TaskProgress
from tasks_app.services.targets import lists

KIND_TYPES = {Kind.SEVERAL: list, Kind.YES_NO: bool, Kind.NUMBER: float}
# The names of a file's own columns for its rows' numbers and shapes.
FORMATS_OWN = frozenset({"fid", "geom", "wkt"})


@dataclass(frozen=True)
class Target:
    """All that a row tells of a task. With no findings, `assessment` is a blank one."""

    progress: TaskProgress
    assessment: Assessment
    has_change: bool

    @property
    def task(self) -> Task:
        return self.progress.task

    @property
    def geometry(self) -> Geometry:
        return self.task.shape or layers.point(self.task.lat, self.task.lon)

    def value_of(self, field: Field) -> object:
        values = self.assessment.answers if field.source == "answer" else self.task.attributes
        return values.get(field.key)

    def sides_in(self, *states: SectorState) -> str | None:
        return sides.listed(self.progress.coverage.sides_in(*states)) or None

    def station(self, name: str) -> object:
        return self.task.station and self.task.station[name]


def targets_of(tasks: Sequence[TaskProgress]) -> list[Target]:
    ids = [each.task.pk for each in tasks]
    assessed = Assessment.objects.filter(task__in=ids).defer("seen")
    found, blank = {each.task_id: each for each in assessed}, Assessment()
    changed = set(Change.objects.filter(task__in=ids).values_list("task", flat=True))
    return [Target(each, found.get(each.task.pk, blank), each.task.pk in changed) for each in tasks]


def _answered_at(each: Target) -> str | None:
    moment = each.assessment.answered_at
    return moment.astimezone(each.task.zone).isoformat(timespec="seconds") if moment else None


OWN_COLUMNS: dict[str, tuple[type, Callable[[Target], object]]] = {
    "id": (str, lambda each: each.task.reference or None),  # As in an imported list.
    "title": (str, lambda each: each.task.title),
    "lat": (float, lambda each: each.task.lat),
    "lon": (float, lambda each: each.task.lon),
    "priority": (str, lambda each: Task.Priority(each.task.priority).label.lower()),
    "progress": (str, lambda each: each.progress.stage.value),
    "sides": (int, lambda each: each.progress.coverage.sides_needed),
    "sides_covered": (int, lambda each: each.progress.coverage.sides_covered),
    "sides_needed": (str, lambda each: each.sides_in(SectorState.MISSING, SectorState.WEAK)),
    "sides_period": (str, lambda each: each.progress.coverage.period),
    "photos": (int, lambda each: each.progress.photos),
    "selected": (int, lambda each: each.progress.selected),
    "to_review": (int, lambda each: each.progress.to_review),
    "closed": (bool, lambda each: each.progress.is_closed),
    "task_id": (str, lambda each: str(each.task.pk)),
    "summary": (str, lambda each: each.progress.coverage.headline),
    "sides_missing": (str, lambda each: each.sides_in(SectorState.MISSING)),
    "sides_weak": (str, lambda each: each.sides_in(SectorState.WEAK)),
    "sides_not_needed": (str, lambda each: each.sides_in(SectorState.NOT_NEEDED)),
    "station_lat": (float, lambda each: each.station("lat")),
    "station_lon": (float, lambda each: each.station("lon")),
    "station_heading_deg": (float, lambda each: each.station("heading_deg")),
    "changed": (bool, lambda each: each.has_change),
    "urgent": (bool, lambda each: each.assessment.is_urgent),
    "graded": (bool, lambda each: bool(each.assessment.graded)),
    "disputed": (str, lambda each: "; ".join(each.assessment.disputed) or None),
    task_columns.BEFORE_ANSWERS: (str, _answered_at),
    task_columns.AFTER_ANSWERS: (int, lambda each: each.assessment.findings),
}
OWN_TYPES: Types = {name: kind for name, (kind, _) in OWN_COLUMNS.items()}


@translation.override("en")  # Programs read these words.
def own_values(target: Target) -> Record:
    return {name: value_of(target) for name, (_, value_of) in OWN_COLUMNS.items()}


@dataclass(frozen=True)
class Column:
    """`group` is "own", "answers" or "attributes", and `key` is its name there."""

    name: str
    type: type
    group: str
    key: str


@dataclass(frozen=True)
class TaskTable:
    columns: list[Column]

    @classmethod
    def for_file(cls, tasks: QuerySet[Task]) -> Self:
        """Our own columns keep their names, and no other may pass for a setting on import."""
        answers, attributes = answer_types(tasks), _attribute_types(tasks)
        taken = {*OWN_COLUMNS, *FORMATS_OWN}
        taken |= {name.casefold() for name in (*answers, *attributes) if _is_a_setting(name)}
        # An attribute that starts with the prefix gets it again, as an import takes one off.
        prefix = task_columns.ATTRIBUTE_PREFIX
        taken |= {name.casefold() for name in attributes if name.startswith(prefix)}
        *own, last = (Column(name, kind, "own", name) for name, kind in OWN_TYPES.items())
        answered = _named("answers", answers, task_columns.ANSWER_PREFIX, taken)
        return cls([*own, *answered, last, *_named("attributes", attributes, prefix, taken)])

    @classmethod
    def for_live_layer(cls, tasks: QuerySet[Task], links: Iterable[str]) -> Self:
        """Answers keep their keys. `id` is left free for the feature's own id."""
        answers = answer_types(tasks)
        taken = {"id", *(key.casefold() for key in answers)}
        own = [
            Column(free_name("reference" if key == "id" else key, "task_", taken), kind, "own", key)
            for key, kind in (OWN_TYPES | dict.fromkeys(links, str)).items()
        ]
        answered = [Column(key, kind, "answers", key) for key, kind in answers.items()]
        others = _named("attributes", _attribute_types(tasks), task_columns.ATTRIBUTE_PREFIX, taken)
        return cls([*own[:2], *answered, *own[2:], *others])

    @property
    def types(self) -> Types:
        return {each.name: each.type for each in self.columns}

    def feature(self, target: Target, links: Mapping[str, object] | None = None) -> Feature:
        groups: dict[str, Mapping[str, object]] = {
            "own": {**own_values(target), **(links or {})},
            "answers": target.assessment.answers,
            "attributes": target.task.attributes,
        }
        values = {each.name: groups[each.group].get(each.key) for each in self.columns}
        return Feature(values, target.geometry)

    def layer(self, targets: Sequence[Target]) -> Layer:
        types = {each.geometry["type"] for each in targets}
        geometry_type = types.pop() if len(types) == 1 else "Unknown"
        return Layer("tasks", self.types, map(self.feature, targets), geometry_type)


def answer_types(tasks: QuerySet[Task], more: Iterable[Mapping[str, object]] = ()) -> Types:
    """The questions that are asked, in their order, then any others that have answers."""
    found: dict[str, set[type]] = defaultdict(set)
    for form in tasks.order_by("questions").values_list("questions", flat=True).distinct():
        for question in questions.read_questions(form):
            found[question.key].add(KIND_TYPES.get(question.kind, str))
    current = Assessment.objects.filter(task__in=tasks).order_by("task")
    return _with_types_in(chain(current.values_list("answers", flat=True), more), found)


def _attribute_types(tasks: QuerySet[Task]) -> Types:
    rows = tasks.order_by("created_at", "pk").values_list("attributes", flat=True)
    return _with_types_in(rows.iterator(), defaultdict(set))


def _with_types_in(rows: Iterable[Mapping[str, object]], found: dict[str, set[type]]) -> Types:
    for row in rows:
        for name, value in row.items():
            found[name].update(() if value is None else [layers.type_of(value)])
    return {name: layers.common_type(types) for name, types in found.items()}


def _named(group: str, types: Types, prefix: str, taken: set[str]) -> list[Column]:
    return [Column(free_name(key, prefix, taken), kind, group, key) for key, kind in types.items()]


def _is_a_setting(heading: str) -> bool:
    """A second name or position does no harm: an import prefers the columns that we write."""
    settings = find_columns([heading], lists.COLUMNS).keys()
    return bool(settings - {"id", "title", "lat", "lon", "position"})


SIDE_TYPES: Types = {
    **dict.fromkeys(("task_id", "task_reference", "task_title", "side", "state"), str),
    **dict.fromkeys(("sector", "band", "photos"), int),
    "bearing_deg": float,
}


def task_names(task: Task) -> Record:
    """How a row of another layer names its task."""
    reference = task.reference or None
    return {"task_id": str(task.pk), "task_reference": reference, "task_title": task.title}


def sides_layer(tasks: Iterable[TaskProgress]) -> Layer:
    """Each sector, wall or stretch, outlined as on the map."""

    def features() -> Iterator[Feature]:
        for each in tasks:
            with translation.override("en"):
                named, names = each.coverage.sides, task_names(each.task)
            for side, outline in zip(named, each.coverage.outlines, strict=True):
                ring = [[lon, lat] for lat, lon in outline]
                facts = {name: getattr(side, name) for name in ("sector", "band", "photos")}
                facts |= {"side": side.full_name, "state": side.state.value}
                yield Feature(
                    names | facts | {"bearing_deg": round(side.bearing_deg, 1)},
                    {"type": "Polygon", "coordinates": [[*ring, ring[0]]]},
                )

    return Layer("sides", SIDE_TYPES, features(), "Polygon")
