import json
import re

import pytest

from tasks_app.models import Campaign, Task
from tests.support.basemaps import TOWN
from tests.support.web import make_task, make_user
from tests.tasks_app.results.forms import fields_of

CORNERS = [[11.25, 43.77], [11.2504, 43.77], [11.2504, 43.7702], [11.25, 43.7702]]
HALL = {"type": "Polygon", "coordinates": [[*CORNERS, CORNERS[0]]]}
STATION = {"lat": 43.78, "lon": 11.26, "heading_deg": 90}


def send(api, url, shown=None, **values):
    return api.post(url, (shown or fields_of(api.get(url))) | values)


def opens_on(api, query=""):
    found = re.search(r'id="opening"[^>]*>([^<]*)', api.get(f"/tasks/new/{query}").text)
    bounds = json.loads(found[1])
    return bounds and pytest.approx(
        ((bounds[1] + bounds[3]) / 2, (bounds[0] + bounds[2]) / 2), abs=1e-4
    )


def test_a_task_goes_from_a_footprint_to_a_station_and_a_point(api):
    send(api, "/tasks/new/", title="Hall", shape=json.dumps(HALL), lat="1", lon="2")
    task = Task.objects.get()
    assert (task.shape, task.lat, task.lon) == (HALL, 43.7701, 11.2502)
    url = f"/tasks/{task.pk}/edit/"
    send(api, url, shape="", station=json.dumps(STATION))
    task.refresh_from_db()
    assert (task.shape, task.station, task.lat) == (None, STATION, 43.78)
    send(api, url, station="")
    task.refresh_from_db()
    assert (task.station, task.lat) == (None, 43.78)


def test_a_stale_tab_keeps_a_newer_shape_unless_it_moves_the_task(api, task):
    url = f"/tasks/{task.pk}/edit/"
    stale = fields_of(api.get(url))
    send(api, url, shape=json.dumps(HALL))
    send(api, url, stale, title="Renamed")
    task.refresh_from_db()
    assert (task.title, task.shape) == ("Renamed", HALL)
    send(api, url, stale, lat="10", lon="20")
    task.refresh_from_db()
    assert (task.shape, task.lat, task.lon) == (None, 10, 20)


def test_a_shape_that_crosses_itself_comes_back_with_its_cause(api):
    bow = HALL | {"coordinates": [[CORNERS[at] for at in (0, 2, 1, 3, 0)]]}
    answer = send(api, "/tasks/new/", title="Bow", shape=json.dumps(bow))
    assert "Crosses itself" in answer.text
    assert json.loads(fields_of(answer)["shape"][0]) == bow
    assert "Enter a valid JSON" in send(api, "/tasks/new/", title="Bad", shape="{").text


def test_a_new_task_opens_on_the_last_area_or_the_uploaded_map(api, owner, request):
    assert opens_on(api) is None
    request.getfixturevalue("town")
    make_task(make_user("other"), lat=5, lon=5)
    assert opens_on(api) == TOWN
    campaign = Campaign.objects.create(title="Streets", owner=owner)
    make_task(owner, lat=10, lon=20)
    assert opens_on(api, f"?campaign={campaign.pk}") == (10, 20)
    make_task(owner, lat=30, lon=40, campaign=campaign)
    make_task(owner, lat=50, lon=60)
    assert opens_on(api, f"?campaign={campaign.pk}") == (30, 40)
    assert opens_on(api) == (50, 60)
