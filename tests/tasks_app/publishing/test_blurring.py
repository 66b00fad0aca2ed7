"""No picture leaves the team unless people are blurred in it."""

import io
from zipfile import ZipFile

import av
from django.core.management import call_command
from django.urls import reverse
from PIL import Image

from selection.progress import no_progress
from tasks_app.models import Job, Photo, Task
from tasks_app.models.campaign import CampaignShare
from tasks_app.services.photos.references import reference_urls
from tasks_app.services.upkeep import backups, housekeeping
from tasks_app.urls import urlpatterns
from tests.platform.keep_backup import KEPT
from tests.support.people import detail_left, with_person
from tests.support.web import api_url, client_of, photo_at, run_jobs, upload, volunteer_in
from tests.tasks_app.deleting.helpers import stored
from tests.tasks_app.results.pages import decide
from tests.tasks_app.volunteer.parts import send_preview, send_record

PLATE = [0.55, 0.1, 0.9, 0.5]
IN_PLATE = [0.62, 0.2, 0.82, 0.4]


def picture(client, url):
    response = client.get(url)
    assert response.status_code == 200
    return Image.open(io.BytesIO(response.getvalue()))


def change(client, photo_id, **values):
    return client.patch(f"/api/v1/photos/{photo_id}/blur/", values, format="json")


def pictures_in(response):
    kind, content = response.headers.get("Content-Type", ""), io.BytesIO(response.getvalue())
    if kind == "video/mp4":
        with av.open(content) as video:
            return [frame.to_image() for frame in video.decode(video=0)][::10]
    if kind == "application/zip":
        with ZipFile(content) as archive:
            names = [name for name in archive.namelist() if name.endswith(".jpg")]
            return [Image.open(io.BytesIO(archive.read(name))) for name in names]
    return [Image.open(content)] if kind == "image/jpeg" else []


def every_picture(client, values, etags):
    """By URL name, all that any URL with these arguments gives, to a browser with a full cache."""
    found = {}
    for pattern in urlpatterns:
        names = pattern.pattern.converters.keys()
        if names and names <= values.keys():
            url = reverse(pattern.name, kwargs={name: values[name] for name in names})
            if client.get(url).status_code in (202, 503):  # A video is made when it is asked for.
                run_jobs()
            response = client.get(url, headers={"If-None-Match": etags.get(url, "")})
            assert response.status_code != 304, url
            if pictures := pictures_in(response):
                assert "private" in response.headers["Cache-Control"], url
                assert "max-age" not in response.headers["Cache-Control"].replace("max-age=0", "")
                etags[url], found[pattern.name] = response.headers.get("ETag", ""), pictures
    return found


def test_no_url_gives_an_outsider_a_face_or_a_region_drawn_later(api, station, post):
    api.patch(api_url(station), {"is_public": True, "publish_photos": True}, format="json")
    decide(api, station, post.ids, is_approved=True)
    decide(api, station, post.ids[:1], is_reference=True)
    run_jobs()
    values = {"token": post.page.split("/")[2], "task_id": station.pk, "photo_id": post.ids[0]}
    values |= {"other_id": post.ids[1], "station_id": station.pk, "picture_id": post.ids[0]}
    CampaignShare.objects.create(campaign=station.campaign, token=values["token"])
    outsider, etags = volunteer_in(station), {}

    before = every_picture(outsider, values, etags)
    walked = {"large", "shared-large", "situation-large", "reference", "shared-video"}
    assert before.keys() >= {f"api-{name}" for name in walked}
    for name, pictures in before.items():
        assert max(detail_left(each, post.image, post.face) for each in pictures) < 0.3, name
        assert min(detail_left(each, post.image, IN_PLATE) for each in pictures) > 0.6, name

    for photo_id in post.ids:
        change(api, photo_id, draw=[PLATE])
    after = every_picture(outsider, values, etags)
    assert after.keys() == before.keys()
    for name, pictures in after.items():
        for box in (post.face, IN_PLATE):
            assert max(detail_left(each, post.image, box) for each in pictures) < 0.3, name

    own = f"/api/v1/photos/{post.ids[0]}/"
    assert api.get(f"{own}original/").getvalue() == post.shots[0]
    for insider in (api, post.sender):
        assert detail_left(picture(insider, f"{own}large/"), post.image, post.face) > 0.9


def test_regions_are_lifted_and_restored_and_their_copies_erased(api, station, post):
    photo_id = post.ids[0]
    found = api.get(f"/api/v1/photos/{photo_id}/blur/").json()
    people = [region["id"] for region in found["regions"]]
    picture(api, found["url"])
    for _ in range(2):
        answer = change(api, photo_id, lift=[*people, "gone"], draw=[PLATE]).json()
    assert [each["is_drawn"] for each in answer["regions"] if not each["is_lifted"]] == [True]
    assert detail_left(picture(api, answer["url"]), post.image, post.face) > 0.9
    copies = stored("renditions")
    assert change(api, photo_id, restore=people, lift=[answer["regions"][-1]["id"]]).json() == found
    run_jobs()
    assert len(copies - stored("renditions")) == 1
    for box in ([0.5, 0.5, 0.5, 0.9], [0, 0, 2, 1], [0, 0, 1], "all"):
        assert change(api, photo_id, draw=[box]).status_code == 400
    post.sender.delete(f"/api/v1/photos/{photo_id}/")
    run_jobs()
    assert not [name for name in stored() if photo_id.replace("-", "") in name]


def test_without_the_model_a_photo_waits_for_a_person(api, station, post, lose_model, monkeypatch):
    lose_model()
    decide(api, station, post.ids, is_approved=True)
    decide(api, station, post.ids[:1], is_reference=True)
    first, second = (f"/api/v1{post.page}photos/{pk}/large/" for pk in post.ids)
    stranger = client_of()
    assert stranger.get(first).status_code == 404
    run_jobs()
    assert stranger.get(f"/api/v1{post.page}results/").json()["total"] == 0
    assert reference_urls([station]) == {}
    assert change(api, post.ids[0], draw=[PLATE]).json()["url"] is None
    assert stranger.get(first).status_code == 404

    change(api, post.ids[0], is_checked=True)
    assert detail_left(picture(stranger, first), post.image, IN_PLATE) < 0.2
    assert stranger.get(second).status_code == 404

    monkeypatch.undo()
    housekeeping.tidy()
    run_jobs()
    assert detail_left(picture(stranger, second), post.image, post.face) < 0.3


def test_a_job_searches_approved_photos_and_passes_over_a_broken_one(api, task, settings):
    shots = [photo_at(20 * seed, size=(80, 60)) for seed in range(8)]
    ids = [upload(api, task, shot).json()["id"] for shot in shots]
    run_jobs()
    (settings.MEDIA_ROOT / str(Photo.objects.get(pk=ids[0]).original)).unlink()
    decide(api, task, ids[:7], is_approved=True)
    run_jobs()
    states = [Photo.objects.get(pk=pk).blur_state for pk in ids]
    assert states == ["new", *["searched"] * 6, "new"]
    assert not Job.objects.exists()


def test_a_photo_approved_under_the_first_release_is_searched_before_it_is_shown(
    transactional_db, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    call_command("flush", interactive=False)
    with ZipFile(KEPT / "0.1.0.zip") as archive:
        backups.restore(archive, no_progress)
    Task.objects.update(share_token="old")
    Photo.objects.update(is_approved=True)
    photo = Photo.objects.first()
    assert photo.blur_state == "new"
    picture(client_of(), f"/api/v1/shared/old/photos/{photo.pk}/thumbnail/")
    assert Photo.objects.get(pk=photo.pk).blur_state == "searched"


def test_the_reference_url_follows_its_picture(api, station, post):
    assert reference_urls([station]) == {}
    decide(api, station, post.ids[:1], is_reference=True)
    run_jobs()
    url = reference_urls([station])[station.pk]
    assert url in api.get(f"{station.get_absolute_url()}sign/").text
    change(api, post.ids[0], draw=[PLATE])
    assert reference_urls([station])[station.pk] != url
    decide(api, station, post.ids[:1], is_hidden=True)
    assert post.sender.get(url).status_code == 404


def test_an_original_that_is_not_its_preview_is_searched_afresh(api, task):
    sender, shot = volunteer_in(task), photo_at(0, size=(160, 120))
    photo_id = send_record(sender, task, shot).json()["id"]
    send_preview(sender, photo_id, shot)
    run_jobs()
    change(api, photo_id, draw=[PLATE], is_checked=True)
    image, face = with_person(seed=1, size=(240, 180), side_px=120)
    upload(sender, task, photo_at(0, image=image), id=photo_id)
    run_jobs()
    assert detail_left(picture(api, f"/api/v1/blurred/{photo_id}/large/"), image, face) < 0.3
