"""What an editor works through: the tasks that need a look, and all that is known of each."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, QuerySet

from selection.results import Outcome
from tasks_app.models import Assessment, Finding, Photo, PhotoNote, Task
from tasks_app.questions import Answer, Answers, Question, answer_text, read_questions
from tasks_app.services.findings import assessments
from tasks_app.services.results import coverage
from tasks_app.services.results.coverage import Coverage
from tasks_app.services.results.progress import name_order, task_name

MAX_OTHER_PHOTOS = 50
MAX_FINDINGS_SHOWN = 200


class Need(StrEnum):
    """Why a task needs an editor, the most pressing first."""

    URGENT = "urgent"
    UNGRADED = "ungraded"
    PHOTOS_CHANGED = "photos_changed"
    GRADED = "graded"
    NOTHING_YET = "nothing_yet"


class View(StrEnum):
    WAITING = "waiting"
    DISPUTED = "disputed"
    GRADED = "graded"
    ALL = "all"


NEEDS_IN = {
    View.WAITING: {Need.URGENT, Need.PHOTOS_CHANGED, Need.UNGRADED},
    View.GRADED: {Need.GRADED},
    View.ALL: set(Need),
}


class Entry(NamedTuple):
    id: str
    name: str
    need: Need
    is_disputed: bool

    def is_in(self, view: View) -> bool:
        return self.is_disputed if view is View.DISPUTED else self.need in NEEDS_IN[view]


@dataclass(frozen=True)
class Opinion:
    """One answer, and those whose last word it is."""

    answer: Answer
    authors: list[str]
    is_current: bool

    @property
    def text(self) -> str:
        return answer_text(self.answer)


@dataclass(frozen=True)
class Tally:
    key: str
    label: str
    question: Question | None  # None once it has left the form.
    current: Answer | None
    is_graded: bool
    is_disputed: bool
    opinions: list[Opinion]


@dataclass(frozen=True)
class Evidence:
    photo: Photo
    side: int | None  # Its place among the coverage's shapes.
    is_pick: bool
    is_new: bool  # It came after the latest grade.
    notes: list[PhotoNote]


@dataclass(frozen=True)
class Dossier:
    task: Task
    need: Need
    answers: Answers
    seen: list[str]
    coverage: Coverage
    photos: list[Evidence]
    tallies: list[Tally]
    urgent: list[Finding]
    findings: list[Finding]  # The latest first.


def queue(tasks: QuerySet[Task]) -> list[Entry]:
    """In the order in which to take them. It builds no task, as there may be thousands."""
    picked = Photo.objects.filter(task=OuterRef("pk"), outcome=Outcome.SELECTED)
    assessed = Assessment.objects.filter(task=OuterRef("pk"))
    state: dict[str, Any] = {
        "is_disputed": Exists(assessed.exclude(disputed=[])),
        "is_urgent": F("assessment__is_urgent"),
        "photos_changed": F("assessment__photos_changed"),
        "is_graded": Exists(assessed.filter(seen__isnull=False)),
        "has_anything": Exists(assessed) | Exists(picked),
    }
    named = ("id", "title", "reference", "priority")
    # A row has the attributes that name a task, which is all that its name and order need.
    rows: Iterable[Any] = tasks.order_by().annotate(**state).values_list(*named, *state, named=True)
    entries = [
        Entry(
            str(row.id),
            task_name(row),
            _need(row.is_urgent, row.photos_changed, row.is_graded, row.has_anything),
            row.is_disputed,
        )
        for row in sorted(rows, key=lambda row: (-row.priority, name_order(row)))
    ]
    rank = {need: number for number, need in enumerate(Need)}
    return sorted(entries, key=lambda each: rank[each.need])


def dossier(task: Task) -> Dossier:
    picks: list[str] = task.current_run.picks if task.current_run else []
    said = task.findings.select_related("volunteer__user")
    findings = list(said.order_by(*assessments.WEAKEST_FIRST))
    usable = assessments.usable_photos(task.pk)
    total = assessments.summed(findings, usable) if findings else Assessment()
    is_graded = total.seen is not None
    seen = set(total.seen or [])
    new = [pk for pk in usable if is_graded and pk not in seen]
    found = coverage.of_task(task)
    return Dossier(
        task,
        _need(total.is_urgent, total.photos_changed, is_graded, bool(findings or picks)),
        total.answers,
        usable,
        found,
        _evidence(task, found, picks, new, findings),
        _tallies(task, findings, total),
        assessments.still_urgent(findings),
        sorted(findings, key=lambda each: each.made_at, reverse=True)[:MAX_FINDINGS_SHOWN],
    )


def _need(is_urgent: bool, photos_changed: bool, is_graded: bool, has_anything: bool) -> Need:
    if is_urgent:
        return Need.URGENT
    if is_graded:
        return Need.PHOTOS_CHANGED if photos_changed else Need.GRADED
    return Need.UNGRADED if has_anything else Need.NOTHING_YET


def _evidence(
    task: Task,
    found: Coverage,
    picks: list[str],
    new: list[str],
    findings: list[Finding],
) -> list[Evidence]:
    """The picks, and then the photos that are new, have a note or are named by a finding."""
    notes: dict[str, list[PhotoNote]] = {}
    written = PhotoNote.objects.filter(photo__task=task).select_related("volunteer__user")
    for note in written.order_by("made_at"):
        notes.setdefault(str(note.photo_id), []).append(note)
    named = [pk for finding in reversed(findings) for pk in finding.photos]
    others = [pk for pk in dict.fromkeys([*new, *notes, *named]) if pk not in picks]
    wanted = [*picks, *others[:MAX_OTHER_PHOTOS]]
    shown = task.photos.filter(pk__in=wanted, is_hidden=False, is_ready=True, error="")
    photos = {str(photo.pk): photo for photo in shown}
    sides: dict[tuple[int, int | None], int] = {
        (each.side.band, each.side.sector): at for at, each in enumerate(found.shapes)
    }
    picked, fresh = set(picks), set(new)
    return [
        Evidence(
            photo,
            sides.get((photo.band, photo.sector)),
            pk in picked,
            pk in fresh,
            notes.get(pk, []),
        )
        for pk in wanted
        if (photo := photos.get(pk))
    ]


def _tallies(task: Task, findings: list[Finding], total: Assessment) -> list[Tally]:
    questions = {each.key: each for each in read_questions(task.questions)}
    latest = assessments.latest_of_each(findings)
    tallies = []
    for key in dict.fromkeys([*questions, *latest]):
        opinions: dict[str, Opinion] = {}
        for finding in latest.get(key, []):
            answer = finding.answers[key]
            opinion = Opinion(answer, [], answer == total.answers[key])
            opinions.setdefault(answer_text(answer), opinion).authors.insert(0, finding.author)
        question = questions.get(key)
        tallies.append(
            Tally(
                key,
                question.label if question else latest[key][-1].asked[key]["label"],
                question,
                total.answers.get(key),
                key in total.graded,
                key in total.disputed,
                sorted(
                    opinions.values(), key=lambda each: (not each.is_current, -len(each.authors))
                ),
            )
        )
    return tallies
