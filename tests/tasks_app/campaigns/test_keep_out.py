from io import BytesIO
from uuid import uuid4

import pytest

from tasks_app.models.guidance import KeepOutArea
from tasks_app.services.guiding import keep_out
from tasks_app.services.upkeep import rows
from tests.support.web import api_url, run_jobs
from tests.tasks_app.campaigns.builders import post, task_at

TRIANGLE = {"type": "Polygon", "coordinates": [[[8, 47], [8.001, 47], [8, 47.001], [8, 47]]]}


def labels(client, scope):
    return [each["label"] for each in client.get(api_url(scope, "keep-out/")).json()]


def test_an_area_is_added_once_changed_and_removed(api, campaign, volunteer):
    body = {"id": str(uuid4()), "label": "Gas leak", "shape": TRIANGLE}
    assert [post(api, campaign, "keep-out/", **body).status_code for _ in "12"] == [201, 200]
    url = api_url(campaign, f"keep-out/{body['id']}/")
    assert api.patch(url, {"label": "Rubble"}, format="json").json()["shape"] == TRIANGLE
    assert labels(volunteer, campaign) == ["Rubble"]
    assert [api.delete(url).status_code for _ in "12"] == [204, 404]


def test_a_campaigns_tasks_share_their_areas_until_one_is_deleted(api, campaign):
    first, second = task_at(campaign), task_at(campaign, 50)
    post(api, campaign, "keep-out/", label="River", shape=TRIANGLE)
    post(api, first, "keep-out/", label="Wall", shape=TRIANGLE)
    assert labels(api, second) == labels(api, campaign) == ["River", "Wall"]
    api.delete(api_url(first))
    assert labels(api, second) == ["River"]
    api.delete(api_url(campaign))
    run_jobs()
    assert not KeepOutArea.objects.exists()


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ({"type": "LineString", "coordinates": [[8, 47], [8.001, 47]]}, "polygon"),
        (
            {"type": "Polygon", "coordinates": [[[8, 47], [8.1, 47.1], [8.1, 47], [8, 47.1]]]},
            "Crosses itself",
        ),
        ("here", "GeoJSON"),
    ],
)
def test_a_bad_shape_is_refused_with_its_cause(api, campaign, shape, cause):
    response = post(api, campaign, "keep-out/", shape=shape)
    assert response.status_code == 400 and cause in response.text


def test_the_number_of_areas_is_limited(api, campaign, monkeypatch):
    monkeypatch.setattr(keep_out, "MAX_AREAS", 1)
    answers = [post(api, campaign, "keep-out/", shape=TRIANGLE).status_code for _ in "12"]
    assert answers == [201, 400]


def test_an_area_goes_into_backups(api, campaign):
    post(api, campaign, "keep-out/", label="Rubble", shape=TRIANGLE)
    rows.dump(dumped := BytesIO())
    assert b'"tasks_app.keepoutarea"' in dumped.getvalue() and b"Rubble" in dumped.getvalue()
