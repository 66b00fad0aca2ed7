"""Reads the questions of an XLSForm, the workbook that ODK, Kobo and Survey123 use."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from django.utils.html import strip_tags

from selection.tables.files import TableError
from selection.tables.rows import find_columns
from selection.tables.workbooks import Workbook, is_workbook, open_workbook
from tasks_app.questions import MAX_LABEL_LENGTH, MAX_QUESTIONS, Kind, Question, fault_of

MAX_ROWS = 20_000
HEADER_WITHIN_ROWS = 20
PLAIN_KINDS = {
    **dict.fromkeys(["text", "string"], Kind.TEXT),
    **dict.fromkeys(["integer", "int", "decimal", "range"], Kind.NUMBER),
    **dict.fromkeys(["acknowledge", "trigger"], Kind.YES_NO),
}
SELECT = re.compile(
    r"(?:(?P<one>select[ _]?(?:one|1))|select[ _](?:multiple|all that apply))(?: from)?"
    r" (?P<list>\S+)(?P<other> or(?:[ _]| specify )other)?",
    re.IGNORECASE,
)
BLOCK = re.compile(r"(begin|end)[ _](group|repeat|lgroup|loop|kobomatrix)\b.*", re.IGNORECASE)
TRUE, FALSE = ("yes", "true", "true()", "1"), ("no", "false", "false()", "0", "")
NOT_ASKED = {"hidden", "label"}  # Appearances. "label" heads a table of questions.
TRANSLATED = ("label", "hint")
COLUMNS = {
    "type": (),
    "name": ("value",),
    "list_name": (),
    "required": (),
    "relevant": ("relevance",),
    "constraint": (),
    "calculation": ("calculate",),
    "choice_filter": (),
    "default": (),
    "parameters": (),
    "disabled": (),
    "read_only": (),
    "appearance": (),
    "default_language": (),
}
# The parts of a question that have no counterpart here.
DROPPED = {
    "relevant": "its condition, so it is always asked and never required",
    "constraint": "its constraint",
    "calculation": "its calculation",
    "choice_filter": "its choice filter, so every choice is offered",
    "default": "its default answer",
    "parameters": "its parameters",
}

Row = defaultdict[str, str]


@dataclass(frozen=True)
class Imported:
    questions: list[Question] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


class _LeftOut(Exception):
    pass


def read(content: bytes) -> Imported:
    """Raises TableError."""
    if not is_workbook(content):
        raise TableError(
            "An XLSForm is a workbook with a sheet named “survey”. Give its .xlsx file"
        )
    sheets = _Sheets(open_workbook(content))
    survey = list(sheets.rows("survey", "type"))
    if not survey:
        raise TableError("No sheet named “survey” has questions under the headings type and name")
    choices: dict[str, list[str]] = defaultdict(list)
    for _, row in sheets.rows("choices", "list_name"):
        choices[row["list_name"]].append(row["label"] or row["name"])
    imported, blocks = Imported(), list[Row]()
    labels = Counter(row["label"] for _, row in survey)
    for number, row in survey:
        if block := BLOCK.fullmatch(row["type"]):
            blocks = [*blocks, row] if block[1].lower() == "begin" else blocks[:-1]
        elif row["type"]:
            name = f"Row {number}, {(row['name'] or row['type'])[:80]}"
            heading = blocks[-1]["label"] if blocks else ""
            if heading and row["label"] and labels[row["label"]] > 1:
                row["label"] = f"{heading}: {row['label']}"  # Only its group tells it apart.
            try:
                question, dropped = _question(row, blocks, choices)
                _add(question, imported.questions)
            except _LeftOut as reason:
                imported.left_out.append(f"{name}: {reason}.")
            else:
                imported.left_out.extend(f"{name}: imported without {each}." for each in dropped)
    if others := ", ".join(each[:40] for each in list(sheets.languages)[1:] if each):
        imported.left_out.append(f"Other languages: {others}.")
    return imported


def _question(
    row: Row, blocks: list[Row], lists: dict[str, list[str]]
) -> tuple[Question, list[str]]:
    """The question, and what it loses."""
    if row["disabled"].lower() in TRUE:
        raise _LeftOut("it is disabled")
    if any("group" not in re.split("[ _]", each["type"].lower()) for each in blocks):
        raise _LeftOut("it is in a repeat or a matrix")
    if row["read_only"].lower() in TRUE or NOT_ASKED.intersection(row["appearance"].split()):
        raise _LeftOut("nobody answers it, as it is read-only, hidden or a heading")
    row["relevant"] += "".join(each["relevant"] for each in blocks)
    dropped = [what for column, what in DROPPED.items() if row[column]]
    if row["required"].lower() not in (*TRUE, *FALSE):
        dropped.append("its rule for when it is required")
    if max(len(row["label"]), len(row["hint"])) > MAX_LABEL_LENGTH:
        dropped.append(f"its wording past {MAX_LABEL_LENGTH} characters")
    question = Question(
        key=row["name"],
        label=(row["label"] or row["name"])[:MAX_LABEL_LENGTH],
        kind=Kind.TEXT,
        required=row["required"].lower() in TRUE and not row["relevant"],
        hint=row["hint"][:MAX_LABEL_LENGTH],
    )
    if kind := PLAIN_KINDS.get(row["type"].lower()):
        return replace(question, kind=kind), dropped
    select = SELECT.fullmatch(row["type"])
    if not select:
        raise _LeftOut(f"there is no question of the type {row['type'].split()[0][:40]}")
    choices = list(dict.fromkeys(filter(None, lists[select["list"]])))
    if not choices:
        raise _LeftOut(f"the sheet “choices” has no list named {select['list'][:40]}")
    if len(choices) < len(lists[select["list"]]):
        dropped.append("the choices whose label is empty or repeated")
    if select["other"]:
        choices = list(dict.fromkeys([*choices, "Other"]))
        dropped.append("a text for “Other”")
    if select["one"] and sorted(each.lower() for each in choices) == ["no", "yes"]:
        return replace(question, kind=Kind.YES_NO), dropped
    return replace(
        question, kind=Kind.CHOICE if select["one"] else Kind.SEVERAL, choices=choices
    ), dropped


def _add(question: Question, questions: list[Question]) -> None:
    # Kobo starts a name with an underscore when its label starts with a digit.
    question = replace(question, key=re.sub("^_", "q_", question.key))
    if fault := fault_of(question.to_json()):
        raise _LeftOut(fault)
    if any(each.key.casefold() == question.key.casefold() for each in questions):
        raise _LeftOut("an earlier question has the same name")
    if len(questions) >= MAX_QUESTIONS:
        raise _LeftOut(f"a form has at most {MAX_QUESTIONS} questions")
    questions.append(question)


class _Sheets:
    """Reads labels and hints in the form's default language, or else in the first that has them."""

    def __init__(self, book: Workbook) -> None:
        self._book, self._language = book, ""
        self.languages: dict[str, None] = {}  # The one that is read comes first.
        for _, row in islice(self.rows("settings", "default_language"), 1):
            self._language = row["default_language"]

    def rows(self, sheet: str, needed: str) -> Iterator[tuple[int, Row]]:
        """The rows with anything in them, and their numbers."""
        name = next((each for each in self._book.sheets if each.strip().lower() == sheet), None)
        lines = enumerate(self._book.grid(name) if name else [], 1)
        top = (cells for _, cells in islice(lines, HEADER_WITHIN_ROWS))
        header = next((cells for cells in top if needed in find_columns(cells, COLUMNS)), None)
        if header is None:
            return
        places = find_columns(header, COLUMNS)
        worded = {each: self._columns_by_language(header, each) for each in TRANSLATED}
        for number, cells in lines:
            if any(cells):
                if number > MAX_ROWS:
                    raise TableError(f"The sheet “{sheet}” has more than {MAX_ROWS:,} rows")
                texts = {column: cells[at] for column, at in places.items() if at < len(cells)}
                for column, by_language in worded.items():
                    given = (cells[at] for at in by_language if at < len(cells))
                    texts[column] = _unstyled(next(filter(str.strip, given), ""))
                yield (
                    number,
                    Row(str, {each: " ".join(text.split()) for each, text in texts.items()}),
                )

    def _columns_by_language(self, header: list[str], column: str) -> list[int]:
        """The places of this column in each language, the wanted one first."""
        places = {
            language.strip(": "): at
            for at, (start, _, language) in enumerate(each.partition(":") for each in header)
            if start.strip().lower() == column
        }
        wanted = [_language_name(each) for each in (self._language, "")]
        names = sorted(places, key=lambda each: [_language_name(each) != name for name in wanted])
        if names and names[0]:
            self._language = self._language or names[0]
        self.languages |= dict.fromkeys(names if column == "label" else ())
        return [places[each] for each in names]


def _language_name(text: str) -> str:
    """A form may write one language as "English (en)" and as "english"."""
    return text.partition("(")[0].strip().casefold()


def _unstyled(text: str) -> str:
    """ODK and Survey123 style a label with HTML and Markdown. `${name}` quotes another answer."""
    plain = html.unescape(strip_tags(re.sub(r"(?i)<br ?/?>", " ", text[: 4 * MAX_LABEL_LENGTH])))
    return re.sub(r"\$\{[^{}]*\}", "…", re.sub(r"^#{2,6} *|\*\*", "", plain))
