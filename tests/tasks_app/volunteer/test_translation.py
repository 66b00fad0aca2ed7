import json
import re

import pytest

from tests.support import catalogues
from tests.support.web import api_url, client_of, photo_at, upload, volunteer_in

UPDATE = "Run `python -m tests.support.catalogues`, translate what it lists, and run it again."
each_catalogue = pytest.mark.parametrize(
    "path", catalogues.CATALOGUES, ids=lambda path: f"{path.parts[-3]}-{path.stem}"
)


def in_chinese(client):
    client.post("/language/", {"language": "zh-hans"})
    return client


@each_catalogue
def test_every_marked_sentence_is_translated(path):
    catalogue = catalogues.read(path)
    assert {each.id for each in catalogue if each.id} == set(catalogues.sentences_in(path.stem)), (
        UPDATE
    )
    assert catalogues.untranslated(catalogue) == [], UPDATE


@each_catalogue
def test_the_compiled_catalogue_matches_its_source(path):
    assert path.with_suffix(".mo").read_bytes() == catalogues.compiled(catalogues.read(path)), (
        UPDATE
    )


@each_catalogue
def test_translations_keep_their_values(path):
    def places(text):
        return sorted(re.findall(r"%(?:\(\w+\))?.", text))

    for message in filter(lambda each: each.id, catalogues.read(path)):
        english = message.id[-1] if message.pluralizable else message.id
        assert places(catalogues.forms_of(message)[-1]) == places(english)


@pytest.mark.parametrize(
    ("language", "by_machine", "no_signal"),
    [
        ("zh-hans", "机器翻译", "没有信号"),
        ("es", "traducida automáticamente", "Sin señal"),
        ("fr", "traduite automatiquement", "Pas de réseau"),
    ],
)
def test_the_switch_translates_the_page_and_says_that_a_machine_did(
    task, language, by_machine, no_signal
):
    client = client_of()
    client.post("/language/", {"language": language})
    page = client.get(task.join_path).text
    assert all(each in page for each in (f'lang="{language}"', by_machine, ">English<"))
    assert json.dumps(no_signal) in client.get("/language/words.js").text


def test_no_english_is_left_in_the_pages(task):
    task.title = "钟楼"
    task.save()
    names = {"Tri", "Select", "English", "CC", "BY", "iOS", "Safari", "Chrome", "Firefox"}
    names |= {"Espa", "ol", "Fran", "ais"}
    for path in (task.join_path, "/explore/", "/join/replaced/"):
        page = in_chinese(client_of()).get(path).text
        labels = " ".join(re.findall(r'(?:aria-label|placeholder)="([^"]*)"', page))
        shown = re.sub(r"<script.*?</script>|<[^>]*>", " ", page, flags=re.S)
        assert set(re.findall(r"[A-Za-z]{2,}", f"{shown} {labels}")) <= names


def test_verdicts_refusals_and_sides_are_translated(task):
    client = in_chinese(volunteer_in(task))
    far = upload(client, task, photo_at(0, distance_m=640)).json()
    assert far["verdict"]["message"] == "拍摄点距目标 640 m；上限为 500 m"
    assert (
        upload(client, task, b"Not a photo, only some notes.")
        .json()["detail"]
        .startswith("这不是照片")
    )
    answer = client.post(
        api_url(task, "guidance/"), {"lat": task.lat + 0.001, "lon": task.lon}
    ).json()
    assert (answer["route"][0]["side"], answer["coverage"]["summary"]) == ("北", "还缺 8 个方位")
