import json
import random
from contextlib import suppress
from datetime import datetime

import pytest

from selection.task import TaskError, TaskSpec
from selection.task_file import TaskFileError, read_task_file

CLEAN = {
    "formats": ["jpeg"],
    "lat": 34.246,
    "lon": 108.904,
    "starts_at": "2026-03-14T10:00:00+08:00",
    "budget": 8,
    "method": "paper",
}


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "task.json").write_text(text, encoding=encoding)
        return read_task_file(tmp_path / "task.json")

    return read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "typed",
    [
        {},
        {"lat": " 34.246", "budget": "8"},
        {"budget": 8.0, "radius_m": None, "ends_at": ""},
        {"formats": ".JPG", "method": "Paper "},
        {"starts_at": "2026-03-14 10:00"},
        {"title": "École", "id": 7, "_why": "a remark"},
        {"join_url": "saved from the API", "photo_count": 3},
    ],
)
def test_ordinary_spellings_give_the_clean_task(read, typed, encoding):
    text = json.dumps(CLEAN | typed, ensure_ascii=False).replace('"lon"', '"Lon"')
    assert read(text, encoding) == TaskSpec.from_json(CLEAN)


def test_a_date_starts_at_midnight_in_the_places_zone(read):
    task = read('{"lat": 48.85, "lon": 2.35, "starts_at": "2026-07-01"}')
    assert task.starts_at == datetime.fromisoformat("2026-07-01T00:00+02:00")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"budgte": 8}', 'did you mean "budget"'),
        ('{"radius": 8}', 'did you mean "radius_m"'),
        ('{"latitude": 8}', 'did you mean "lat"'),
        ('{"zzz": 8}', "those are formats, lat"),
        ('{"tau": 0.4}', "belongs in"),
        ('{"method_options": {"tua": 0.4}}', "'tua' is not one of"),
        ('{"budget": 8, "Budget": 9}', "given twice"),
        ('{"budget": 8.5}', "whole number"),
        ('{"lat": "34,246", "lon": 1}', "lat: must be a number"),
        ('{"lat": 34,246}', "decimals with a point"),
        ('{"lat": 108.9, "lon": 34.2}', "lat: must be between"),
        ('{"lat": NaN, "lon": 0}', "lat: must be between"),
        ('{"starts_at": "2026-03-14T10:00"}', "needs a UTC offset"),
        ('{"starts_at": "03/04/2026"}', "is not a time like"),
        ('{"ends_at": "2026-03-14"}', "2026-03-14T23:59:59"),
        ('{"budget": 8,\n}', "remove the last comma"),
        ("{\n// eight\n}", "line 2.*no comments"),
        ("{“budget”: 8}", "straight double quotes"),
        ("[8]", "one JSON object"),
        ("", "is empty"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(" " * 1_000_001, "over 1 MB", id="large"),
    ],
)
def test_anything_else_names_its_cause(read, text, words):
    with pytest.raises((TaskError, TaskFileError), match=words):
        read(text)


def test_any_value_in_any_field_gives_a_task_or_a_named_refusal(read):
    rng = random.Random(0)
    values = [None, True, -1, 0, 3, 1e308, 10**400, "", "x", [], [[]], {}, {"tau": []}]
    values += ["0001-01-01", "9999-12-31T23:59", "0001-01-01T00:00+14:00"]
    accepted = 0
    for _ in range(600):
        names = rng.sample(list(TaskSpec().to_json()), 2)
        with suppress(TaskError):
            task = read(json.dumps(CLEAN | {name: rng.choice(values) for name in names}))
            assert TaskSpec.from_json(task.to_json()) == task
            accepted += 1
    assert accepted > 10
