"""A truth and a list of picks, from the files that a person or another program wrote."""

import csv
import json
import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from unicodedata import normalize

from selection.bench.truth import Fact, Truth, TruthError
from selection.metadata.photo_names import NoSuchPhoto, PhotoNames
from selection.records import PhotoRecord
from selection.tables.files import TableError, decoded
from selection.tables.rows import Row, find_columns, is_blank, read_table

Description = tuple[str, Mapping[str, Any]]  # A photo's name, and its fields.

_FIELDS = ("view", "cluster", "sees", "flaw")
_NAME_COLUMN = {"file": ("file name", "path", "photo", "image", "name")}
_NO_FLAW = ("no", "false", "0", "ok")


def read_truth(path: Path, records: Sequence[PhotoRecord]) -> Truth:
    """From JSON or a table, for these photos alone: no method could pick another.

    Raises `TruthError`.
    """
    try:
        is_json = path.suffix.lower() == ".json"
        described, seen_from = _from_json(path) if is_json else (_from_table(path), {})
        _check_spelling({field for _, fields in described for field in fields})
        facts = {
            file: _fact(file, fields, seen_from) for file, fields in _by_file(described, records)
        }
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        example = '{"photos": {"a.jpg": {"view": "front", "flaw": null}}}'
        raise TruthError(f"it must describe each photo, like {example}") from error
    except json.JSONDecodeError as error:
        raise TruthError(f"it is not JSON: {error}") from error
    except ValueError as error:
        raise TruthError(str(error)) from error
    truth = Truth(facts)
    truth.check_knows(each.file for each in records if not each.error)
    if all(each.flaw for each in facts.values()):
        raise TruthError("it has none of the folder's photos without a flaw")
    return truth


def read_picks(path: Path, records: Sequence[PhotoRecord]) -> list[str]:
    """Best first and each once, from a name on each line, a JSON list, or a result.

    Raises `TruthError`.
    """
    photos = PhotoNames(records)
    try:
        text = decoded(path.read_bytes(), None)[0].strip()
        found = json.loads(text) if re.match(r'\{|\[\s*["\]]', text) else _lines(text)
        names = found["selected"] if isinstance(found, dict) else found
        return list(dict.fromkeys(records[photos.find(name.strip())].file for name in names))
    except (
        json.JSONDecodeError,
        csv.Error,
        TableError,
        KeyError,
        TypeError,
        AttributeError,
    ) as error:
        problem = 'it must hold a file name on each line, or {"selected": [...]}'
        raise TruthError(problem) from error
    except (ValueError, RecursionError) as error:
        raise TruthError(str(error)) from error


def _lines(text: str) -> list[str]:
    """A spreadsheet adds quotes to some names, and its user may add a heading."""
    rows = csv.reader(text.splitlines(), delimiter="\t")
    lines = [cells[0] for cells in rows if cells and cells[0].strip()]
    is_headed = bool(find_columns(lines[:1], _NAME_COLUMN))
    return lines[is_headed:]


def _from_json(path: Path) -> tuple[list[Description], dict[str, Any]]:
    """Also what each view sees, when many crowds are made from one scene."""
    values, views = json.loads(path.read_bytes()), []
    if "scene" in values:
        views = json.loads((path.parent / values["scene"] / "scene.json").read_bytes())["views"]
    return list(values["photos"].items()), {view["file"]: view["sees"] for view in views}


def _from_table(path: Path) -> list[Description]:
    rows = read_table(path.read_bytes(), _NAME_COLUMN | dict.fromkeys(_FIELDS, ()), ["file"]).rows
    if rows and len(rows[0].cells) < 2:
        raise TruthError(f"it needs one of the columns {', '.join(_FIELDS)}")
    return [(row.cells["file"], dict.fromkeys(row.unused) | _labels(row)) for row in rows]


def _labels(row: Row) -> dict[str, str]:
    """As a person types them, "Front" and "front." are one label."""
    return {name: normalize("NFKC", row.value(name)).casefold().rstrip(".") for name in _FIELDS}


def _check_spelling(fields: set[str]) -> None:
    """Other fields are passed over, but a misspelt `flaw` would make every photo sound."""
    for field in sorted(fields.difference(_FIELDS)):
        if meant := get_close_matches(field.lower(), _FIELDS, cutoff=0.75):
            raise TruthError(f'{field!r} is not a field; did you mean "{meant[0]}"?')


def _by_file(described: list[Description], records: Sequence[PhotoRecord]) -> list[Description]:
    photos, found = PhotoNames(records), dict[str, Mapping[str, Any]]()
    names = {name for name, _ in described}
    for name, fields in described:
        try:
            file = records[photos.find(name)].file
        except NoSuchPhoto:
            continue
        # Such as `gone/a.jpg`, when the truth has `a.jpg` too.
        means_another = file in names and name.count("/") > file.count("/")
        if not means_another and found.setdefault(file, fields) != fields:
            raise TruthError(f"it describes {file} twice")
    return list(found.items())


def _fact(file: str, fields: Mapping[str, Any], seen_from: Mapping[str, Any]) -> Fact:
    given = {name: value for name, value in fields.items() if value not in (None, "")}
    view = given.get("view", given.get("cluster", file))
    cluster, sees = given.get("cluster", view), given.get("sees", seen_from.get(view, [view]))
    hash(cluster)  # A list here would fail only after the methods had run.
    pieces = re.findall(r"[^\s,;\[\]]+", sees) if isinstance(sees, str) else sees
    flaw = str(given.get("flaw") or "").strip()
    is_sound = is_blank(flaw) or flaw.lower() in _NO_FLAW
    return Fact(view, cluster, frozenset(pieces), None if is_sound else flaw)
