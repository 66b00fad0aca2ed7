from uuid import uuid4

import pytest

from tasks_app.api.briefing import MOST_TASKS
from tasks_app.services.findings.presets import FEMA
from tests.support.web import TARGET, api_url, make_task, volunteer_in

GRADE = {"key": "grade", "label": "100% sure?", "kind": "choice", "choices": ["Minor", "Gone"]}


def briefing(client, scope, *tasks):
    return client.get(api_url(scope, "briefing/"), {"task": [each.pk for each in tasks]}).json()


def test_a_shared_form_comes_once_and_another_campaigns_task_not_at_all(
    owner, campaign, task, django_assert_max_num_queries
):
    houses = [make_task(owner, campaign=campaign, questions=[GRADE]) for _ in range(20)]
    plain = make_task(owner, campaign=campaign, attributes={"owner": "Private"})
    client = volunteer_in(campaign)
    with django_assert_max_num_queries(12):
        found = briefing(client, campaign, *houses, plain, task)
    assert set(found["tasks"]) == {str(each.pk) for each in [*houses, plain]}
    assert (len(found["forms"]), "Private" in str(found)) == (2, False)
    assert found["forms"][found["tasks"][str(plain.pk)]["form"]] == []


def test_a_preset_is_translated_but_not_its_values_nor_a_requesters_own_words(owner):
    station = {"lat": TARGET[0], "lon": TARGET[1], "heading_deg": 0}
    task = make_task(owner, questions=[FEMA.to_json(), GRADE], station=station)
    client = volunteer_in(task)
    client.post("/language/", {"language": "es"})
    found = briefing(client, task, task)
    [[preset, own]] = found["forms"]
    assert (preset["text"], own["text"]) == ("Nivel de daño", "100% sure?")
    assert [each["value"] for each in preset["choices"]] == list(FEMA.choices)
    assert (preset["choices"][0]["text"], own["choices"][0]["text"]) == ("Sin daños", "Minor")
    assert found["tasks"][str(task.pk)]["facing"] == "norte"


@pytest.mark.parametrize("ids", [["7"], [uuid4() for _ in range(MOST_TASKS + 1)]])
def test_a_bad_or_overlong_list_is_refused(task, ids):
    assert volunteer_in(task).get(api_url(task, "briefing/"), {"task": ids}).status_code == 400
