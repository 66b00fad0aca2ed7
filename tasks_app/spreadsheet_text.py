"""Keeps users' text from turning into a formula, a number or a date when a spreadsheet opens it."""

import re

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CHANGED = re.compile(
    rf"""\s*[=+\-@'＝＋－＠].*        # a formula, or this very mark
    | [\t\r\n].*
    | \s*[$€£(]?[.,]?\d[\d\s.,:/%)-]*(e[-+]?\d+|[ap]m?)?\s*  # 007, 1.10, 3/4, 1e5, 5 pm
    | \s*(\d+[\s./-]*{_MONTH}[\s./-]*\d*|{_MONTH}[\s./-]*\d+)\s*
    | \s*(true|false|\#[a-z/0]+[!?]?)\s*""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
# These come back from a spreadsheet as they went in.
_UNHARMED = re.compile(r"0|[1-9]\d{0,10}")
# Where the list separator is a semicolon or a tab, what follows one starts a cell of its own.
_INNER_FORMULA = re.compile(r"(?<=[;\t\r\n])(?=\"?[=+@]|\"?-\S)")


def as_text(text: str) -> str:
    """Puts the spreadsheet's own mark for text, an apostrophe, where one is needed."""
    marked = _INNER_FORMULA.sub("'", text)
    return f"'{marked}" if _needs_mark(text) else marked


def from_text(cell: str) -> str:
    """Takes the leading mark off again, and leaves the apostrophe of 's-Hertogenbosch alone."""
    return cell[1:] if cell.startswith("'") and _needs_mark(cell[1:]) else cell


def _needs_mark(text: str) -> bool:
    return bool(_CHANGED.fullmatch(text)) and not _UNHARMED.fullmatch(text)
