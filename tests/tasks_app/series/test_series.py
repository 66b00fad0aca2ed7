"""A series on the site: aligned by a job, corrected by hand, downloaded and withdrawn."""

import io
from zipfile import ZipFile

import av
import numpy as np
import pytest
from django.core.files.storage import default_storage
from PIL import Image

from selection.alignment import geometry
from selection.blur import Region
from tasks_app.jobs import HANDLERS
from tasks_app.models import Change, Frame, Job, Photo
from tasks_app.services.base import files, indexes
from tasks_app.services.base.jobs import leases, queue
from tasks_app.services.photos import blurring, removal
from tasks_app.services.results import audiences
from tasks_app.services.series import aligning
from tasks_app.services.upkeep import rows
from tests.support.engine_photos import stranger
from tests.support.series import BEARING_DEG, PROBES, collapsed, miss, moved_view, shift
from tests.support.web import api_url, client_of, make_task, photo_at, run_jobs, upload


def send(api, task, month, image=None):
    image = image or moved_view(shift(month))
    content = photo_at(BEARING_DEG, image=image, taken_at=f"2026-{month:02}-10T12:00+08:00")
    return upload(api, task, content, f"month-{month}.jpg").json()["id"]


@pytest.fixture
def post(owner, api, monkeypatch):
    """Three months. Nobody is in them, so the slow search for people is left out."""
    task = make_task(owner, radius_m=500, purpose="time-series", period="month", budget=None)
    task.ids = [send(api, task, month) for month in (1, 2, 3)]
    run_jobs()
    task.photos.update(blur_state="checked")
    return task


def view_of(client, url):
    (view,) = client.get(f"{url}series/").json()["views"]
    return view


def ids_in(view):
    return [each["photo"]["id"] for each in view["frames"]]


def miss_in(view, months):
    """How far the frames disagree on where the scene is."""
    pairs = zip(view["frames"], months, strict=True)
    first, *others = (np.array(frame["homography"]) @ shift(month) for frame, month in pairs)
    return max(miss(each, first) for each in others)


def fetched(client, url):
    assert client.get(url).status_code == 202
    assert client.get(url).status_code == 202
    assert Job.objects.filter(kind=Job.Kind.FILM).count() == 1
    run_jobs()
    response = client.get(url)
    assert (response.status_code, response["Cache-Control"]) == (200, "private, no-store")
    return io.BytesIO(b"".join(response))


def detail_in_video(client, url):
    with av.open(fetched(client, url)) as film:
        return [
            np.abs(np.diff(e.to_ndarray(format="gray")[:200].astype(int))).mean()
            for e in film.decode()
        ]


def stored(task):
    return list(files.walk(indexes.time_lapse_folder(task.pk)))


def test_new_photos_join_the_series_in_steps_behind_selection(api, post, monkeypatch):
    monkeypatch.setattr(aligning, "NEW_AT_ONCE", 1)
    planes = dict(post.frames.values_list("pk", "homography"))
    later = [send(api, post, month) for month in (4, 5)]
    while any(leases.work_once(kind, each) for kind, each in HANDLERS.items() if kind != "align"):
        pass
    assert api.get(api_url(post, "selection/")).json()["status"] == "current"
    assert api.get(api_url(post, "series/")).json()["is_aligning"]
    api.post(api_url(post, "runs/"))
    assert [each.kind == "align" for each in queue.due_jobs()] == [False, True]
    run_jobs()
    view = view_of(api, api_url(post))
    assert ids_in(view) == post.ids + later
    assert miss_in(view, range(1, 6)) < 0.006
    assert dict(post.frames.filter(pk__in=planes).values_list("pk", "homography")) == planes


def test_a_series_from_before_an_upgrade_is_aligned_when_first_seen(api, post):
    post.frames.all().delete()
    assert api.get(api_url(post, "series/")).json()["is_aligning"]
    run_jobs()
    assert ids_in(view_of(api, api_url(post))) == post.ids


def test_an_odd_first_photo_is_named_and_a_person_aligns_it(owner, api):
    task = make_task(owner, radius_m=500, purpose="time-series", period="month", budget=None)
    odd = send(api, task, 1, stranger(0))
    task.photos.update(is_pinned=True)
    for month in (2, 3):
        run_jobs()
        other = send(api, task, month)
    run_jobs()
    view, url = view_of(api, api_url(task)), api_url(task, f"series/frames/{odd}/")
    assert ([each["id"] for each in view["left_out"]], len(view["frames"])) == ([odd], 2)

    points = np.hstack([geometry.moved(shift(month), PROBES) for month in (1, 3)]).tolist()
    for body, status in [
        ({"other": odd, "points": points}, 409),
        ({"other": other, "points": points[:1]}, 400),
        ({"other": other, "points": points[:1] * 2}, 400),
        ({"other": other, "points": [["nan", 0, 0, 0], *points]}, 400),
        ({"other": other, "points": points}, 204),
        ({"other": other, "points": points}, 204),
    ]:
        assert api.put(url, body, format="json").status_code == status, body
    assert miss_in(view_of(api, api_url(task)), (1, 2, 3)) < 0.01

    assert api.delete(api_url(task, f"series/frames/{other}/")).status_code == 204
    send(api, task, 4)
    run_jobs()
    view = view_of(api, api_url(task))
    assert (ids_in(view)[0], [each["id"] for each in view["left_out"]]) == (odd, [other])

    for photo in (odd, other, other):
        assert api.post(api_url(task, f"series/frames/{photo}/")).status_code == 204
    run_jobs()
    view = view_of(api, api_url(task))
    assert [each["id"] for each in view["left_out"]] == [odd]
    assert miss_in(view, (2, 3, 4)) < 0.01


def test_outsiders_get_only_approved_blurred_frames_as_they_are_now(api, post):
    audiences.share(post)
    visitor, shared = client_of(), f"/api/v1/shared/{post.share_token}/"
    video = f"{shared}series/video.mp4?people=shown"
    assert visitor.get(f"{shared}series/").json()["views"] == []
    assert visitor.get(video).status_code == 409
    post.photos.filter(pk__in=post.ids[:2]).update(is_approved=True)
    assert ids_in(view_of(visitor, shared)) == post.ids[:2]
    sharp = detail_in_video(visitor, video)
    assert len(sharp) == 2

    blurring.edit(Photo.objects.get(pk=post.ids[0]), draw=[Region.drawn(0, 0, 1, 1)])
    assert detail_in_video(api, api_url(post, "series/video.mp4?people=shown"))[0] > sharp[0] / 2
    assert detail_in_video(api, api_url(post, "series/video.mp4"))[0] < sharp[0] / 4
    assert detail_in_video(visitor, video)[0] < sharp[0] / 4
    post.photos.filter(pk=post.ids[1]).update(is_approved=False)
    assert len(detail_in_video(visitor, video)) == 1
    assert len(stored(post)) == 3

    archive = ZipFile(fetched(visitor, f"{shared}series/frames.zip"))
    assert archive.namelist() == ["0001-2026-01-01.jpg", "frames.csv"]
    assert b"month-1" not in archive.read("frames.csv")
    assert not Image.open(archive.open(archive.namelist()[0])).getexif()

    api.delete(f"/api/v1/photos/{post.ids[0]}/")
    assert visitor.get(video).status_code == 409
    run_jobs()
    assert (stored(post), post.frames.count()) == ([], 2)


def test_no_download_is_made_when_people_cannot_be_blurred(api, post, monkeypatch):
    monkeypatch.setattr("selection.visual.model.session", lambda: None)
    post.photos.update(blur_state=Photo._meta.get_field("blur_state").default)
    url = api_url(post, "series/frames.zip")
    assert api.get(url).status_code == 202
    run_jobs()
    assert api.get(url).json()["detail"] == blurring.UNCHECKED
    assert stored(post) == []
    assert len(ZipFile(fetched(api, f"{url}?people=shown")).namelist()) == 4


def test_a_change_is_stored_outlined_kept_in_backups_and_deleted(api, post):
    assert api.get(api_url(post, "changes/")).json() == []
    ruin = send(api, post, 4, moved_view(shift(4), image=collapsed()))
    run_jobs()
    (change,) = api.get(api_url(post, "changes/")).json()
    assert (change["photo"], change["is_confirmed"]) == (ruin, False)
    before = shift(post.ids.index(change["since"]) + 1)
    assert miss(change["homography"], shift(4) @ np.linalg.inv(before)) < 0.01
    (outline,) = change["outlines"]
    assert np.abs(np.mean(outline, axis=0) - 0.52).max() < 0.12

    audiences.share(post)
    post.photos.filter(pk=ruin).update(is_approved=True)
    assert client_of().get(f"/api/v1/shared/{post.share_token}/changes/").json() == []

    kept, backup = api.get(api_url(post, "series/")).json(), io.BytesIO()
    rows.dump(backup)
    Frame.objects.all().delete()
    rows.load(io.BytesIO(backup.getvalue()))
    api.force_login(post.owner)
    assert (api.get(api_url(post, "series/")).json(), post.changes.count()) == (kept, 1)

    fetched(api, api_url(post, "series/video.mp4?people=shown"))
    (video,) = stored(post)
    removal.remove_task(post)
    run_jobs()
    assert not (Frame.objects.exists() or Change.objects.exists() or default_storage.exists(video))
