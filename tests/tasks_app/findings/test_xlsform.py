from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook

from tests.support.web import api_url
from tests.tasks_app.findings.builders import set_form

CHOICES = [
    ["list name", "name", "label::Français (fr)", "label::English (en)"],
    ["damage", 0, "Aucun", "None"],
    ["damage", 1, "Léger", "<b>Light</b> &amp; dry"],
    ["yn", "y", "Oui", "Yes"],
    ["yn", "n", "Non", "No"],
]
SURVEY = [
    ["type", "name", "label::Français (fr)", "label::English (en)", "required", "relevant"],
    ["start", "start"],
    ["select_one  damage", "damage", "Dégâts", "**Damage**", True],
    [],
    ["select_one yn", "lived_in", "Habité ?", "Lived in?", "no"],
    ["begin group", "flood", "", "", "", "${damage} = 1"],
    ["decimal", "depth", "Hauteur", "Depth < 2 m", "yes"],
    ["end group"],
    ["begin_repeat", "rooms"],
    ["text", "room", "Pièce", "Room"],
    ["end_repeat"],
    ["select_multiple damage or_other", "seen", "Vu", "Seen"],
    ["geopoint", "where", "Où", "Where"],
    ["select_one missing", "lost", "Perdu", "Lost"],
    ["text", "Depth", "Encore", "Again"],
    ["text", "remarks"],
]


def workbook(**sheets):
    book, saved = Workbook(), BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def read(api, task, content):
    file = SimpleUploadedFile("form.xlsx", content)
    return api.post(api_url(task, "questions/xlsform/"), {"file": file})


def test_the_five_kinds_import_and_the_rest_is_named(api, task):
    settings = [["form_title", "default_language"], ["Flood", "English (en)"]]
    found = read(api, task, workbook(Survey=SURVEY, choices=CHOICES, settings=settings)).json()
    choices = ["None", "Light & dry"]
    assert found["questions"] == [
        {
            "key": "damage",
            "label": "Damage",
            "kind": "choice",
            "choices": choices,
            "required": True,
        },
        {"key": "lived_in", "label": "Lived in?", "kind": "yes_no"},
        {"key": "depth", "label": "Depth < 2 m", "kind": "number"},
        {"key": "seen", "label": "Seen", "kind": "several", "choices": [*choices, "Other"]},
        {"key": "remarks", "label": "remarks", "kind": "text"},
    ]
    assert [each.partition(":")[0] for each in found["left_out"]] == [
        "Row 2, start",
        "Row 7, depth",
        "Row 10, room",
        "Row 12, seen",
        "Row 13, where",
        "Row 14, lost",
        "Row 15, Depth",
        "Other languages",
    ]
    assert set_form(api, task, found["questions"]).json()["questions"] == found["questions"]


def test_with_no_default_language_it_reads_the_first(api, task):
    first = read(api, task, workbook(survey=SURVEY, choices=CHOICES)).json()["questions"][0]
    assert (first["label"], first["choices"]) == ("Dégâts", ["Aucun", "Léger"])


def test_a_form_as_people_write_it(api, task):
    survey = [
        ["type", "name", "label", "label::Español (es)", "label::English (en)", "read_only"],
        ["begin_group", "roof", "", "Tejado", "### Roof"],
        ["integer", "roof_holes", "", "Agujeros", "Holes"],
        ["end_group"],
        ["integer", "holes", "", "Agujeros", "Holes"],
        ["text", "owner", "", "Dueño de<br>${house}"],
        ["decimal", "total", "", "Total", "Total", "yes"],
    ]
    settings = [["default_language"], ["english"]]
    found = read(api, task, workbook(survey=survey, settings=settings)).json()
    assert [each["label"] for each in found["questions"]] == ["Roof: Holes", "Holes", "Dueño de …"]
    assert "read-only" in found["left_out"][0]
    assert found["left_out"][1:] == ["Other languages: Español (es)."]


def test_another_kind_of_file_is_refused_with_the_cause(api, task):
    for content, cause in [
        (b"type,name\ntext,a\n", "workbook"),
        (workbook(targets=[["lat", "lon"]]), "survey"),
        (workbook(survey=SURVEY)[:900], "workbook"),
    ]:
        response = read(api, task, content)
        assert response.status_code == 400
        assert cause in response.json()["detail"]
