import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from tasks_app.models import Finding, Task
from tasks_app.questions import Kind, read_questions, validate_questions
from tasks_app.services.findings import forms
from tests.support.web import api_url, make_task
from tests.tasks_app.findings.builders import FORM, GRADE, assessment, post, say, set_form


def keys(response):
    return [each["key"] for each in response.json()["questions"]]


def test_a_wrong_form_is_refused_with_its_fault(api, task, campaign):
    for questions, fault in [
        ("", "list of questions"),
        ({}, "list of questions"),
        ([GRADE, GRADE | {"key": "Grade"}], "Two questions"),
        ([GRADE | {"key": "__proto__"}], "starts with a letter"),
        ([GRADE | {"kind": "date"}], "its kind"),
        ([GRADE | {"choices": []}], "between 1 and"),
        ([GRADE | {"choices": ["A", "A"]}], "twice"),
        ([GRADE | {"colours": {"Minor": "red;x"}}], "colours"),
        ([GRADE | {"requierd": True}], "requierd"),
        ([GRADE | {"key": f"k{n}"} for n in range(51)], "at most 50"),
    ]:
        for response in (
            api.patch(api_url(task), {"questions": questions}, "json"),
            api.patch(api_url(campaign), {"defaults": {"questions": questions}}, "json"),
        ):
            assert response.status_code == 400
            assert fault in response.content.decode()


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from([*Kind, "Minor", "#aabbcc", ""]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("Minor"), inner),
    max_leaves=3,
)
FIELDS = st.sampled_from([*GRADE, "required", "hint", "colours", "meanings"])


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.dictionaries(FIELDS, JSON, max_size=2), JSON)
def test_any_json_is_a_form_and_an_answer_or_is_refused(changes, answer):
    try:
        validate_questions([GRADE | changes])
    except ValidationError:
        return
    (question,) = read_questions([GRADE | changes])
    validate_questions([question.to_json()])
    try:
        stored = question.checked(answer)
    except ValueError:
        return
    assert question.checked(stored) == stored


def test_a_key_is_never_used_for_another_question(api, task):
    safe = {"label": "Is it safe?", "kind": "yes_no"}
    assert keys(set_form(api, task, [safe, safe, safe | {"label": "1?"}])) == [
        "is_it_safe",
        "is_it_safe_2",
        "question",
    ]
    assert keys(set_form(api, task, [safe])) == ["is_it_safe_3"]
    restored = safe | {"key": "is_it_safe", "label": "Safe?"}
    other_kind = safe | {"key": "is_it_safe_3", "kind": "text"}
    assert keys(set_form(api, task, [restored, other_kind])) == ["is_it_safe", "is_it_safe_3_2"]


def test_a_stale_tab_overwrites_nothing_and_a_repeat_is_harmless(api, task):
    new = [{"label": "Floors", "kind": "number"}]
    assert [keys(set_form(api, task, new, replaces=[])) for _ in range(2)] == [["floors"]] * 2
    assert set_form(api, task, [GRADE], replaces=[]).status_code == 409


def test_a_campaigns_tasks_follow_its_form_unless_they_have_their_own(house, owner, api):
    campaign = house.campaign
    bridge = make_task(owner, campaign=campaign, questions=[GRADE | {"choices": ["Shut"]}])
    saved = set_form(api, campaign, FORM[:2]).json()
    assert saved["tasks_with_their_own"] == 1
    assert [each["key"] for each in saved["retired"]] == ["lived_in", "depth", "remarks"]
    assert Task.objects.get(pk=house.pk).questions == FORM[:2]
    campaign.refresh_from_db()
    assert forms.questions_of(campaign)[0].choices == ["None", "Minor", "Major", "Shut"]
    set_form(api, campaign, FORM[:2], everywhere=True)
    assert Task.objects.get(pk=bridge.pk).questions == FORM[:2]


def test_questions_in_new_defaults_reach_the_tasks_and_other_defaults_leave_them(house, api):
    for defaults in ({"questions": [GRADE]}, {"budget": 3}):
        api.patch(api_url(house.campaign), {"defaults": defaults}, "json")
        assert Task.objects.get(pk=house.pk).questions == [GRADE]


def test_earlier_and_late_answers_follow_a_renamed_choice(house, owner, api, volunteer, neighbour):
    campaign = house.campaign
    bridge = make_task(owner, campaign=campaign, questions=[GRADE])
    say(volunteer, bridge, grade="Minor")
    say(volunteer, house, grade="Minor", hazards=["Gas", "Wires"], remarks="Minor")
    place = post(volunteer, campaign, "proposals/", urgent=True, answers={"grade": "Minor"}).json()
    for old, new in [("Minor", "Slight"), ("Slight", "Light")]:
        form = [GRADE | {"choices": ["None", new]}, FORM[1] | {"choices": ["Wires"]}, FORM[-1]]
        renamed = {"grade": {old: new}, "hazards": {"Gas": "Wires"}}
        assert set_form(api, campaign, form, renamed=renamed).status_code == 200
    expected = {"grade": "Light", "hazards": ["Wires"], "remarks": "Minor"}
    assert assessment(house).answers == expected
    assert say(neighbour, house, grade="Minor")["lines"] == [["Damage", "Light (as “Minor”)"]]
    assert (assessment(house).answers, assessment(house).disputed) == (expected, [])
    assert Finding.objects.get(pk=place["id"]).answers == {"grade": "Light"}
    assert assessment(bridge).answers == {"grade": "Minor"}
    assert set_form(api, campaign, [GRADE], renamed={"grade": {"None": "Major"}}).status_code == 400
    assert Task.objects.get(pk=house.pk).questions == form


@pytest.mark.parametrize("number", [0, 1])
def test_a_preset_saves_with_a_colour_and_a_meaning_for_each_grade(api, task, number):
    preset = api.get(api_url(task, "questions/")).json()["presets"][number]["question"]
    assert set_form(api, task, [preset]).json()["questions"] == [preset]
    assert list(preset["colours"]) == list(preset["meanings"]) == preset["choices"]
    assert len(set(preset["colours"].values())) == 6
