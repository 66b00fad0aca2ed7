"""Tasks grouped by an answer or an attribute, for the board, the report, mail and the KMZ."""

import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise, repeat
from typing import Any, Literal, Self

from tasks_app.access import Scope
from tasks_app.questions import Kind, Question, answer_text
from tasks_app.services.findings import forms
from tasks_app.services.results.progress import Stage

# Okabe and Ito's colour-blind-safe palette, with two of Paul Tol's, as in base.css.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8877dd", "#999933")
RAMP = ("#fde725", "#5ec962", "#21918c", "#3b528b", "#440154")  # Viridis, for numbers.
OTHER_COLOUR, BLANK_COLOUR = "#5c616b", "#80858f"
MAX_GROUPS = 200
LABEL_LENGTH = 300


@dataclass(frozen=True)
class Field:
    """An answer or an attribute. With no `question`, its values alone say how to group it."""

    source: Literal["answer", "attribute"]
    key: str
    label: str
    question: Question | None = None

    @classmethod
    def of(cls, question: Question) -> Self:
        return cls("answer", question.key, question.label, question)

    @property
    def name(self) -> str:
        return f"{self.source}:{self.key}"


@dataclass(frozen=True)
class Group:
    label: str
    colour: str
    is_blank: bool = False


@dataclass(frozen=True)
class Breakdown:
    """`rows` has each task's places in `groups`; with several choices it may have more than one.

    `numbers` has each task's value, where the values are numbers.
    """

    field: Field
    groups: list[Group]
    rows: list[list[int]]
    numbers: list[float | None] | None = None

    @property
    def counts(self) -> list[tuple[Group, int]]:
        counts = Counter(chain.from_iterable(self.rows))
        return [(group, counts[at]) for at, group in enumerate(self.groups)]

    def group_of(self, row: int) -> Group:
        """The one that colours a task."""
        return self.groups[self.rows[row][0]]

    @property
    def total_text(self) -> str:
        """The sum, where the values are numbers."""
        return f"{sum(filter(None, self.numbers)):,.12g}" if self.numbers else ""


COVERAGE_GROUPS = {
    Stage.COVERED: Group("Covered", "#12996b"),
    Stage.STARTED: Group("Started", "#e09b00"),
    Stage.EMPTY: Group("No photos", "#d4402f", is_blank=True),
    Stage.NOT_NEEDED: Group("No side is needed", BLANK_COLOUR, is_blank=True),
}


def fields_of(
    scope: Scope,
    questions: Iterable[Question],
    answers: Iterable[Iterable[str]],
    attributes: Iterable[Iterable[str]],
) -> dict[str, Field]:
    """By name: the questions, any removed ones that have answers, and the attributes."""
    asked = {each.key: Field.of(each) for each in questions}
    if removed := set(chain.from_iterable(answers)) - asked.keys():
        retired = {each.key: Field.of(each) for each in forms.retired_questions(scope)}
        asked |= {key: retired.get(key, Field("answer", key, key)) for key in sorted(removed)}
    names = dict.fromkeys(chain.from_iterable(attributes))
    listed = (*asked.values(), *(Field("attribute", name, name) for name in names))
    return {each.name: each for each in listed}


def grade_field(questions: Iterable[Question]) -> Field | None:
    """What stands for a target's grade: the first choice with colours, or else the first choice."""
    choices = [each for each in questions if each.kind is Kind.CHOICE]
    return Field.of(min(choices, key=lambda each: not each.colours)) if choices else None


def totalled(questions: Iterable[Question]) -> list[Field]:
    """No two people write the same text, so texts have no totals."""
    return [Field.of(each) for each in questions if each.kind is not Kind.TEXT]


def value_text(value: Any) -> str:
    """An answer or an attribute in words."""
    is_nested = isinstance(value, list) and not all(isinstance(each, str) for each in value)
    if is_nested or isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    return str(value) if type(value) is int else answer_text(value)  # A long id stays exact.


def breakdown(field: Field, values: Sequence[Any]) -> Breakdown:
    """`values` has one for each task, and None where it has none."""
    blank = Group("No answer" if field.source == "answer" else "No value", BLANK_COLOUR, True)
    given = [each for each in values if each not in (None, "", [])]
    if not given or not all(type(each) in (int, float) and abs(each) < 1e300 for each in given):
        return _by_words(field, values, blank)
    numbers = [each if type(each) in (int, float) else None for each in values]
    starts = _range_starts(sorted(given))
    groups = _ranges(starts, is_each_value=len(starts) == len(set(given)))
    rows = [[len(groups) if each is None else bisect_right(starts, each) - 1] for each in numbers]
    return Breakdown(field, [*groups, blank], rows, numbers)


def _by_words(field: Field, values: Sequence[Any], blank: Group) -> Breakdown:
    words_of_text = cache(_words_of)  # Thousands of tasks share a few answers.
    words = [words_of_text(each) if type(each) is str else _words_of(each) for each in values]
    listed = _listed(field.question)
    counts = Counter(word for word in chain.from_iterable(words) if word not in listed)
    rest = sorted(counts, key=lambda word: (-counts[word], word))[:MAX_GROUPS]
    # Colours go by the alphabet, so that they do not swap as counts overtake each other.
    coloured = 0 if listed else len(PALETTE)
    rest[:coloured] = sorted(rest[:coloured])
    others = zip(rest, chain(PALETTE[:coloured], repeat(OTHER_COLOUR)), strict=False)
    colours = listed | dict(others)
    places = {word: at for at, word in enumerate(colours)}
    groups = [Group(word, colour) for word, colour in colours.items()]
    if len(counts) > MAX_GROUPS:
        groups.append(Group("All other values", OTHER_COLOUR))
    rows = {
        each: sorted({places.get(word, len(places)) for word in each}) or [len(groups)]
        for each in set(words)
    }
    return Breakdown(field, [*groups, blank], [rows[each] for each in words])


def _words_of(value: Any) -> tuple[str, ...]:
    each = value if isinstance(value, list) else [value]
    return tuple(text[:LABEL_LENGTH] for text in map(value_text, each) if text)


def _listed(question: Question | None) -> dict[str, str]:
    """The choices in their order, each with its colour."""
    if question is None:
        return {}
    is_yes_no = question.kind is Kind.YES_NO
    choices = [answer_text(True), answer_text(False)] if is_yes_no else question.choices
    return {
        choice: question.colours.get(choice, PALETTE[at % len(PALETTE)])
        for at, choice in enumerate(choices)
    }


def _range_starts(ordered: list[float]) -> list[float]:
    """Each value if there are few, and else about as many tasks in each range."""
    if len(distinct := sorted(set(ordered))) <= len(RAMP):
        return distinct
    starts = {ordered[len(ordered) * at // len(RAMP)] for at in range(len(RAMP))}
    return sorted(starts if len(starts) > 1 else distinct[:2])


def _ranges(starts: list[float], *, is_each_value: bool) -> list[Group]:
    texts = [value_text(each) for each in starts]
    labels = [*(f"{low} to under {high}" for low, high in pairwise(texts)), f"{texts[-1]} or more"]
    step = (len(RAMP) - 1) / max(len(starts) - 1, 1)
    return [
        Group(label, RAMP[round(at * step)])
        for at, label in enumerate(texts if is_each_value else labels)
    ]
