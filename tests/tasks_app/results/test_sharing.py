from io import BytesIO
from urllib.parse import urlsplit

import pytest
from PIL import Image

from tasks_app.models import Volunteer
from tests.support.web import api_url, client_of
from tests.tasks_app.results.pages import decide, rows_of, twins


def share(api, task):
    return urlsplit(api.post(api_url(task, "share/")).json()["url"]).path


@pytest.fixture(params=["shared link", "public page"])
def outside(request, api, task, photos):
    """The paths of the page, of its API and of its pictures."""
    if request.param == "shared link":
        page = share(api, task)
        return page, f"/api/v1{page}", f"/api/v1{page}photos/"
    api.patch(api_url(task), {"is_public": True, "publish_photos": True}, format="json")
    return task.get_absolute_url(), api_url(task), "/api/v1/photos/"


def test_nothing_of_an_unapproved_photo_or_of_a_volunteer_gets_out(api, task, photos, outside):
    page, root, pictures = outside
    redundant, pick = twins(task)
    assert "secret" in task.photos.get(pk=redundant).reason
    approved = {redundant, photos["east"]}
    decide(api, task, [*approved, photos["west"]], is_approved=True)
    decide(api, task, [photos["west"]], is_hidden=True)
    stranger = client_of()

    feed = stranger.get(f"{root}results/").json()
    assert rows_of(feed).keys() == approved
    assert feed["selection"]["picks"] == [photos["east"]]
    paths = ["", "graph/", "history/", *(f"photos/{pk}/" for pk in approved)]
    answers = [stranger.get(url) for url in [page, *(f"{root}results/{each}" for each in paths)]]
    assert {each.status_code for each in answers} == {200}
    everything = " ".join(each.text for each in answers)
    withheld = set(photos.values()) - approved
    person = Volunteer.objects.get().pk
    for secret in [*withheld, "secret", str(person), person.hex[:6], task.join_token, "T13:00"]:
        assert secret not in everything
    assert "Mei" in everything

    for pk in withheld:
        for url in (f"{pictures}{pk}/thumbnail/", f"{pictures}{pk}/large/"):
            assert stranger.get(url).status_code == 404
        assert stranger.get(f"{root}results/photos/{pk}/").status_code == 404
    assert stranger.get(f"{root}results/photos/{redundant}/matches/{pick}/").status_code == 404
    assert stranger.get(f"/api/v1/photos/{redundant}/original/").status_code in (401, 403, 404)


def test_approved_photos_keep_their_reasons_and_lose_their_metadata(api, task, photos, outside):
    _, root, pictures = outside
    redundant, pick = twins(task)
    decide(api, task, list(photos.values()), is_approved=True)
    stranger = client_of()

    def shown(pk):
        return stranger.get(f"{root}results/photos/{pk}/").json()

    assert shown(redundant)["replaced_by"] == pick
    assert shown(photos["far"])["reason"] == "Taken 640 m from the target; the limit is 500 m"
    for size in ("thumbnail", "large"):
        picture = Image.open(BytesIO(stranger.get(f"{pictures}{pick}/{size}/").getvalue()))
        assert picture.format == "JPEG"
        assert not picture.getexif()
        assert not picture.info.keys() & {"exif", "xmp", "comment"}


def test_a_revoked_link_stays_dead(api, task, photos):
    decide(api, task, [photos["east"]], is_approved=True)
    assert api.get(api_url(task, "share/")).json() == {"url": None}
    page = share(api, task)
    assert share(api, task) == page
    urls = [page, f"/api/v1{page}results/", f"/api/v1{page}photos/{photos['east']}/large/"]
    assert {client_of().get(url).status_code for url in urls} == {200}
    assert api.delete(api_url(task, "share/")).status_code == 204
    assert share(api, task) != page
    assert {client_of().get(url).status_code for url in urls} == {404}


def test_the_link_shows_its_owner_what_it_shows_a_stranger(api, task, photos):
    page = share(api, task)
    assert api.get(f"/api/v1{page}results/").json()["total"] == 0
    assert "data-open-share" not in api.get(page).text
