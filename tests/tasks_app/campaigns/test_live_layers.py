"""OGC API Features: what it serves, and to whom."""

from base64 import b64encode
from urllib.parse import parse_qs, urlsplit

import pytest
from rest_framework.authtoken.models import Token

from tasks_app.models import Photo
from tasks_app.services.campaigns import editing
from tasks_app.services.photos import removal
from tests.support.shapes import PLANE, box, line
from tests.support.web import api_url, client_of, make_task, make_user
from tests.tasks_app.campaigns.builders import post, task_at, teammate
from tests.tasks_app.campaigns.situations import FORM, answer, pick

ROOT = "/api/v1/ogc/"
TASKS, PHOTOS = (f"{ROOT}collections/{name}/items" for name in ("tasks", "photos"))


def key_of(client, campaign, **values):
    url = post(client, campaign, "layer-keys/", **values).json()["url"]
    return parse_qs(urlsplit(url).query)["key"][0]


def titles(client, **query):
    response = client.get(TASKS, query)
    assert response.status_code == 200, response.content
    return sorted(each["properties"]["title"] for each in response.json()["features"])


def link(document, rel):
    return next((each["href"] for each in document["links"] if each["rel"] == rel), None)


def test_a_program_finds_every_feature_by_following_links(api, campaign):
    tasks = [task_at(campaign, 400 * at, questions=FORM) for at in range(5)]
    answer(api, tasks[3], {"grade": "Minor"})
    stranger = client_of()
    landing = stranger.get(ROOT, {"key": key_of(api, campaign)}).json()
    assert "conf/core" in str(stranger.get(link(landing, "conformance")).json())
    definition = stranger.get(link(landing, "service-desc")).json()
    assert "/collections/{collection}/items" in definition["paths"]
    collections = stranger.get(link(landing, "data")).json()["collections"]
    assert [each["id"] for each in collections] == ["tasks", "photos"]
    url, seen = link(collections[0], "items") + "&limit=2", []
    while url:
        response = stranger.get(url)
        assert response["Content-Type"] == "application/geo+json"
        assert response["Access-Control-Allow-Origin"] == "*"
        seen += [each["id"] for each in response.json()["features"]]
        answer(api, tasks[4], {"grade": "None"})  # An answer on the way causes no gap or repeat.
        url = link(response.json(), "next")
    assert seen == [str(tasks[at].pk) for at in (3, 0, 1, 2, 4)]


def test_answers_keep_their_keys_whatever_they_clash_with(api, campaign):
    questions = [*FORM, {"key": "title", "label": "Deed", "kind": "text"}]
    attributes = {"Grade": "II", "photos": 3, "parcel": "0071", "id": 9}
    task = task_at(
        campaign, title="Mill", reference="B-1", questions=questions, attributes=attributes
    )
    answer(api, task, {"grade": "Minor", "title": "Freehold", "hazards": ["Gas"], "safe": False})
    feature = api.get(f"{TASKS}/{task.pk}").json()
    expected = {"grade": "Minor", "title": "Freehold", "hazards": ["Gas"], "safe": False}
    expected |= {"people": None, "task_title": "Mill", "reference": "B-1", "parcel": "0071"}
    expected |= {"attribute_Grade": "II", "attribute_photos": 3, "photos": 0, "attribute_id": 9}
    assert feature["properties"].items() >= expected.items()
    types = api.get(f"{ROOT}collections/tasks/schema").json()["properties"]["properties"]
    assert types["properties"]["people"] == {"type": "number"}
    assert api.get(f"{TASKS}/").json()["features"] == [
        {name: value for name, value in feature.items() if name != "links"}
    ]


def test_a_box_finds_a_shape_by_any_part_of_it(api, campaign):
    def named(title, **place):
        return make_task(campaign.owner, campaign=campaign, title=title, **place)

    def area(west, south, east, north):
        return ",".join(
            map(str, (*PLANE.point(west, south)[::-1], *PLANE.point(east, north)[::-1]))
        )

    hall = named("Hall", shape=box(0, 0, 200, 20))
    named("Levee", shape=line((0, 100), (300, 400)))
    named("Far", lat=-16.8, lon=179.99)
    assert titles(api, bbox=area(190, 5, 250, 15)) == ["Hall"]
    assert titles(api, bbox=area(290, 380, 310, 420)) == ["Levee"]
    assert titles(api, bbox=area(250, 100, 300, 150)) == []  # In the levee's own box only.
    assert titles(api, bbox="179,-17,-179,-16") == ["Far"]
    assert titles(api, bbox="-180,-90,0,180,90,100") == ["Far", "Hall", "Levee"]
    assert titles(api, geometry="footprints") == ["Hall"]
    assert api.get(f"{TASKS}/{hall.pk}").json()["geometry"] == hall.shape
    as_points = api.get(TASKS, {"geometry": "points"}).json()["features"]
    assert [each["geometry"]["type"] for each in as_points] == ["Point"] * 3
    west, *_, north = api.get(f"{ROOT}collections/tasks").json()["extent"]["spatial"]["bbox"][0]
    assert (north, west) == pytest.approx(PLANE.point(0, 400), abs=1e-6)


@pytest.mark.parametrize(
    "query",
    ["bbox=1,2,3", "bbox=0,5,1,4", "bbox=nan,0,1,1", "limit=0", "datetime=then", "grade=Minor"],
)
def test_a_filter_that_cannot_be_applied_is_refused(api, query):
    response = api.get(f"{TASKS}?{query}")
    assert (response.status_code, [*response.json()]) == (400, [query.partition("=")[0]])


def test_a_key_reads_one_campaign_and_nothing_else(api, campaign, owner):
    task = task_at(campaign, title="Ours")
    other = task_at(editing.create(owner=owner, title="Other"), title="Theirs")
    key, stranger = key_of(api, campaign), client_of()
    basic = b64encode(f"anyone:{key}".encode()).decode()
    assert titles(stranger, key=key) == ["Ours"]
    assert titles(stranger, key=key, campaign=other.campaign_id) == []
    assert stranger.get(f"{TASKS}/{other.pk}", {"key": key}).status_code == 404
    for header in (f"Bearer {key}", f"Basic {basic}", f"Token {key}"):
        stranger.credentials(HTTP_AUTHORIZATION=header)
        assert header.startswith("Token") or titles(stranger) == ["Ours"]
        assert stranger.get(api_url(task), {"key": key}).status_code in (401, 404)
        assert stranger.post(TASKS).status_code in (401, 405)
    stranger.credentials(HTTP_AUTHORIZATION=f"Token {Token.objects.create(user=owner).key}")
    assert titles(stranger) == ["Ours", "Theirs"]
    assert titles(client_of(make_user("outsider"))) == []
    refused = client_of().get(TASKS)
    assert (refused.status_code, refused["WWW-Authenticate"][:5]) == (401, "Basic")


@pytest.mark.parametrize("end", ["revoked", "left the team", "deactivated", "campaign deleted"])
def test_a_key_and_its_pictures_end_together(api, campaign, end):
    photo, viewer = pick(api, task_at(campaign)), teammate(campaign, "viewer")
    key, stranger = key_of(viewer, campaign, blurs_people=False), client_of()
    user = campaign.memberships.get().user
    (feature,) = stranger.get(PHOTOS, {"key": key}).json()["features"]
    (task,) = stranger.get(TASKS, {"key": key}).json()["features"]
    picture = feature["properties"]["picture"]
    assert (feature["id"], task["properties"]["picture"]) == (str(photo.pk), picture)
    assert key not in picture and stranger.get(picture)["Content-Type"] == "image/jpeg"
    (listed,) = api.get(api_url(campaign, "layer-keys/")).json()
    assert listed["url"] is None  # An owner can revoke it, and not read it.
    if end == "revoked":
        api.delete(api_url(campaign, f"layer-keys/{listed['id']}/"))
    elif end == "left the team":
        api.delete(api_url(campaign, f"team/{user.pk}/"))
        post(api, campaign, "team/", username=user.username, role="viewer")
    elif end == "deactivated":
        user.is_active = False
        user.save()
    else:
        removal.remove_campaign(campaign)
    assert stranger.get(TASKS, {"key": key}).status_code == 401
    assert stranger.get(picture).status_code == 404


def test_photos_are_filtered_by_time_and_a_hidden_one_is_gone(api, campaign):
    photo, key, day = pick(api, task_at(campaign)), key_of(api, campaign), "2026-03-01"
    Photo.objects.update(taken_at=f"{day}T15:00Z")

    def found(**query):
        return client_of().get(PHOTOS, {"key": key, **query}).json()["features"]

    (feature,) = found(datetime=day)
    assert found(datetime=f"{day}T00:00:00Z/..") and not found(datetime="../1999-01-01")
    picture = feature["properties"]["thumbnail"]
    blurred = api.get(f"/api/v1/blurred/{photo.pk}/thumbnail/")
    assert client_of().get(picture)["ETag"] == blurred["ETag"]
    Photo.objects.update(is_hidden=True)
    assert not found() and client_of().get(picture).status_code == 404
