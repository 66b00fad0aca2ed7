"""A task's form: its questions, and which answers fit them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, Self

from django.core.exceptions import ValidationError

MAX_QUESTIONS = 50
MAX_CHOICES = 200
MAX_LABEL_LENGTH = 300
MAX_TEXT_LENGTH = 2000
MAX_KEY_LENGTH = 64
MAX_NUMBER = 10**15  # Browsers and spreadsheets keep whole numbers exact up to here.
KEY = re.compile(rf"[^\W\d_][\w.-]{{0,{MAX_KEY_LENGTH - 1}}}")
COLOUR = re.compile(r"#[0-9a-fA-F]{6}")

Answer = str | list[str] | bool | int | float
Answers = dict[str, Answer]
Renamed = dict[str, dict[str, str]]  # By a question's key: the new name of each old choice.


class Kind(StrEnum):
    CHOICE = "choice"
    SEVERAL = "several"
    YES_NO = "yes_no"
    NUMBER = "number"
    TEXT = "text"


KIND_LABELS = {
    Kind.CHOICE: "One choice",
    Kind.SEVERAL: "Several choices",
    Kind.YES_NO: "Yes or no",
    Kind.NUMBER: "Number",
    Kind.TEXT: "Text",
}
WITH_CHOICES = (Kind.CHOICE, Kind.SEVERAL)


@dataclass(frozen=True)
class Question:
    """An answer holds a choice's own words, so no edit of the list changes what it says."""

    key: str
    label: str
    kind: Kind
    choices: Sequence[str] = ()
    required: bool = False
    hint: str = ""
    colours: Mapping[str, str] = field(default_factory=dict)  # By choice, as #rrggbb.
    meanings: Mapping[str, str] = field(default_factory=dict)  # By choice: when to pick it.

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{**stored, "kind": Kind(stored["kind"])})

    def to_json(self) -> dict[str, Any]:
        """Leaves out what is not set."""
        values = vars(self) | {"kind": self.kind.value, "choices": list(self.choices)}
        return {name: value for name, value in values.items() if value}

    def checked(self, value: object) -> Answer:
        """The answer as it is stored. Raises ValueError."""
        match self.kind, value:
            case Kind.CHOICE, str() if value in self.choices:
                return value
            case Kind.SEVERAL, list() if all(each in self.choices for each in value):
                return [each for each in self.choices if each in value]
            case Kind.YES_NO, bool():
                return value
            case Kind.NUMBER, int() | float() if _is_number(value):
                return value
            case Kind.TEXT, str() if len(value) <= MAX_TEXT_LENGTH:
                return value.strip()
        listed = ", ".join(f"“{each}”" for each in self.choices)
        wanted = {
            Kind.CHOICE: f"one of {listed}",
            Kind.SEVERAL: f"a list with any of {listed}",
            Kind.YES_NO: "true or false",
            Kind.NUMBER: "a number of at most 15 digits",
            Kind.TEXT: f"text of at most {MAX_TEXT_LENGTH:,} characters",
        }
        raise ValueError(f"“{self.label}” takes {wanted[self.kind]}.")


def read_questions(stored: Iterable[Mapping[str, Any]]) -> list[Question]:
    """From what has passed `validate_questions`."""
    return [Question.from_json(each) for each in stored]


def answer_text(answer: Answer | None) -> str:
    """Goes by the answer alone, since its question may have changed or gone."""
    if isinstance(answer, bool):
        return "Yes" if answer else "No"
    if isinstance(answer, list):
        return "; ".join(answer)
    return "" if answer is None else answer if isinstance(answer, str) else f"{answer:.15g}"


def validate_questions(given: object) -> None:
    """The validator of `Task.questions`. It names the first fault."""
    if not isinstance(given, list):
        raise ValidationError("Give a list of questions.")
    if len(given) > MAX_QUESTIONS:
        raise ValidationError(f"A form has at most {MAX_QUESTIONS} questions.")
    for number, each in enumerate(given, 1):
        if fault := fault_of(each):
            raise ValidationError(f"Question {number}: {fault}.")
    # A GeoPackage's columns, which the keys become, ignore case.
    if twice := _repeated(each["key"].casefold() for each in given):
        raise ValidationError(f"Two questions have the key “{twice}”.")


def fault_of(given: object) -> str | None:
    """Why this is no question, if it is none."""
    if not isinstance(given, dict):
        return "give an object with a key, a label and a kind"
    if unknown := given.keys() - {each.name for each in fields(Question)}:
        return f"a question has no “{min(unknown)[:40]}”"
    if not (isinstance(given.get("key"), str) and KEY.fullmatch(given["key"])):
        return (
            f"its key starts with a letter and has at most {MAX_KEY_LENGTH} letters, digits, "
            "dots, dashes and underscores"
        )
    if not _is_wording(given.get("label")):
        return f"it needs a label of at most {MAX_LABEL_LENGTH} characters"
    if given.get("kind") not in list(Kind):
        return f"its kind is one of {', '.join(Kind)}"
    if not isinstance(given.get("required", False), bool):
        return "“required” is true or false"
    if given.get("hint", "") != "" and not _is_wording(given["hint"]):
        return f"its hint is text of at most {MAX_LABEL_LENGTH} characters"
    return _fault_of_choices(given)


def _fault_of_choices(given: dict[str, Any]) -> str | None:
    choices = given.get("choices", [])
    if not (isinstance(choices, list) and all(map(_is_wording, choices))):
        return f"its choices are a list of texts, each of at most {MAX_LABEL_LENGTH} characters"
    if given["kind"] not in WITH_CHOICES and choices:
        return f"the kind {given['kind']} has no choices"
    if given["kind"] in WITH_CHOICES and not 1 <= len(choices) <= MAX_CHOICES:
        return f"it needs between 1 and {MAX_CHOICES} choices"
    if twice := _repeated(choices):
        return f"it has the choice “{twice}” twice"
    for name, fits, what in (
        ("colours", _is_colour, "colours like #d55e00"),
        ("meanings", _is_wording, f"texts of at most {MAX_LABEL_LENGTH} characters"),
    ):
        by_choice = given.get(name, {})
        if not isinstance(by_choice, dict) or not all(
            choice in choices and fits(value) for choice, value in by_choice.items()
        ):
            return f"“{name}” maps its choices to {what}"
    return None


def _is_number(value: float) -> bool:
    return not isinstance(value, bool) and abs(value) < MAX_NUMBER


def _is_wording(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and len(value) <= MAX_LABEL_LENGTH


def _is_colour(value: object) -> bool:
    return isinstance(value, str) and bool(COLOUR.fullmatch(value))


def _repeated(values: Iterable[str]) -> str | None:
    return next((value for value, count in Counter(values).items() if count > 1), None)
