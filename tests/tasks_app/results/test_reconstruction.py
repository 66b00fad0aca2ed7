import io
import threading
import zipfile

import numpy as np
import pycolmap
import pytest
from django.core.files.storage import default_storage
from PIL import Image

from selection import geo, reconstruction
from selection.blur import Region
from selection.reconstruction import building
from selection.reconstruction.workspace import Camera, Preview
from tasks_app import jobs
from tasks_app.models import Job, ModelPreview, Photo
from tasks_app.services.base.jobs import leases
from tasks_app.services.photos import blurring
from tasks_app.services.reconstruction import previews, sets
from tests.support.orbits import CENTRE, RANGE_M, bearing_of, shot_from
from tests.support.web import api_url, client_of, make_task, run_jobs, upload


@pytest.fixture
def task(owner):
    return make_task(owner, purpose="3d-model")


@pytest.fixture
def api(owner):
    return client_of(owner)


def send(api, task, bearings_deg):
    for each in bearings_deg:
        upload(api, task, shot_from(each, is_turned=each == 140), f"from {each}.jpg")
    run_jobs()
    return {str(pk): bearing_of(file) for pk, file in task.photos.values_list("pk", "file")}


def model(api, task):
    return api.get(api_url(task, "model/")).json()


def test_a_gap_is_shown_until_a_photo_fills_it(api, task):
    assert "Too few photos" in model(api, task)["verdict"]
    assert api.post(api_url(task, "model/")).json()["code"] == "too_few_photos"
    bearings = send(api, task, [140, 150, 160, 220, 230, 240])
    [gap] = model(api, task)["gaps"]
    assert sorted(map(bearings.get, gap["between"])) == [160, 220]
    bearing_deg, _ = geo.bearing_and_distance(CENTRE, (gap["lat"], gap["lon"]))
    assert bearing_deg == pytest.approx(190, abs=2)
    send(api, task, [175, 190, 205])
    assert (model(api, task)["gaps"], len(model(api, task)["groups"])) == ([], 1)


def test_a_build_overrules_the_estimate_while_the_picks_are_the_same(api, task, monkeypatch):
    def build_with(left_out):
        def solve(photos, pairs, project, limits, progress):
            (project / "images").mkdir(parents=True)
            ids = [each.id for each in photos.values()][left_out:]
            cameras = [Camera(each, at, 0, 0) for at, each in enumerate(ids)]
            return Preview([ids], cameras=cameras) if ids else Preview()

        monkeypatch.setattr(building, "build", solve)
        api.post(api_url(task, "model/"))
        run_jobs()
        return model(api, task)

    send(api, task, [20, 30, 40, 130, 140, 150])
    picks = sum(map(len, model(api, task)["groups"]))
    assert build_with(left_out=picks)["verdict"] == "These picks do not build into a model."
    assert build_with(left_out=1)["verdict"].startswith(f"Only {picks - 1} of the {picks} picks")
    assert sets.gaps_to_visit([task.pk])

    assert build_with(left_out=0)["gaps"] == []
    api.post(api_url(task, "runs/"))
    run_jobs()
    state = model(api, task)
    assert state["verdict"] == f"All {picks} picks join in one model."
    assert (len(state["groups"]), state["gaps"], sets.gaps_to_visit([task.pk])) == (1, [], {})

    send(api, task, [165])
    state = model(api, task)
    assert "may not join" in state["verdict"]
    assert "changed since" in state["preview"]["summary"]


def test_a_preview_from_the_button_to_the_zip_and_a_withdrawal(api, task, tmp_path):
    bearings = send(api, task, range(140, 200, 10))
    turned = Photo.objects.get(file="from 140.jpg")
    api.post(api_url(task, "decisions/"), {"ids": [turned.pk], "is_pinned": True}, format="json")
    blurring.edit(turned, draw=[Region.drawn(0, 0, 0.25, 0.25)], is_checked=True)
    run_jobs()
    for _ in range(2):
        assert api.post(api_url(task, "model/")).json()["preview"]["state"] == "building"
    assert Job.objects.filter(kind=Job.Kind.MODEL).count() == 1
    run_jobs()

    state = model(api, task)
    preview, [picks] = state["preview"], state["groups"]
    assert (preview["state"], preview["left_out"]) == ("built", [])
    assert sorted(preview["models"][0]) == sorted(picks)
    for camera in preview["cameras"]:
        stood = geo.destination(CENTRE, bearings[camera["photo"]], RANGE_M)
        assert geo.bearing_and_distance(stood, (camera["lat"], camera["lon"]))[1] < 2
    assert api.get(preview["plan_url"]).content.count(b"rotate(") == len(picks)

    out = tmp_path / "unzipped"
    zipfile.ZipFile(io.BytesIO(b"".join(api.get(api_url(task, "export/zip/"))))).extractall(out)
    names = (out / "picks.txt").read_text().split()
    assert set((out / "pairs.txt").read_text().split()) == set(names)
    saved = pycolmap.Reconstruction(out / "model/sparse/0")
    for image in saved.images.values():
        size = Image.open(out / "model/images" / image.name).size
        assert size == (image.camera.width, image.camera.height)
    # It is stored on its side, so the upright picture's top left corner is at the bottom left.
    mask = np.asarray(Image.open(out / "odm-masks/from_140_mask.png"))
    assert (mask.shape, mask[-1, 0], mask[0, 0]) == ((640, 480), 0, 255)
    database, masks = out / "colmap.db", {"mask_path": out / "masks"}
    pycolmap.extract_features(database, out / "images", names, reader_options=masks)
    with pycolmap.Database.open(database) as read:
        assert read.num_images() == len(names)
        x, y = read.read_keypoints(read.read_image_with_name("from_140.jpg").image_id).T[:2]
    assert len(x) > 100
    assert mask[y.astype(int), x.astype(int)].all()

    api.delete(f"/api/v1/photos/{turned.pk}/")
    assert model(api, task)["preview"] is None
    assert api.get(preview["plan_url"]).status_code == 404
    previews.drop_outlived()
    assert not default_storage.exists(previews.archive_name(task.pk))


def test_a_build_that_is_stopped_or_fails_says_so(api, task, monkeypatch, settings):
    send(api, task, range(140, 200, 10))
    settings.MODEL_MAX_MEMORY_MB = 1
    api.post(api_url(task, "model/"))
    run_jobs()
    assert "limit of 1 MB" in model(api, task)["preview"]["error"]

    def stop_meanwhile(photos, pairs, project, limits, progress):
        api.delete(api_url(task, "model/"))
        progress("Matching pairs", 1, 2)
        pytest.fail("The build went on")

    monkeypatch.setattr(building, "build", stop_meanwhile)
    api.post(api_url(task, "model/"))
    run_jobs()
    assert not ModelPreview.objects.exists()
    assert not Job.objects.exists()


def test_without_the_extra_the_button_says_what_to_install(api, task, monkeypatch):
    monkeypatch.setattr(reconstruction, "find_spec", lambda name: None)
    assert "pycolmap" in model(api, task)["how_to_install"]
    assert "pycolmap" in api.post(api_url(task, "model/")).json()["detail"]


def test_a_build_takes_none_of_the_workers_threads(monkeypatch):
    started, may_end, threads = threading.Event(), threading.Event(), []

    def build(kind, handler):
        threads.append(threading.current_thread())
        started.set()
        return not may_end.wait(30)

    monkeypatch.setattr(leases, "work_once", build)
    jobs.work(Job.Kind.MODEL)
    started.wait(30)
    jobs.work(Job.Kind.MODEL)
    may_end.set()
    [thread] = threads
    assert thread is not threading.current_thread()
    thread.join()


def test_the_web_takes_only_installed_methods(api):
    values = {"title": "Tower", "lat": 1, "lon": 2, "method": "os:getcwd"}
    assert "method" in api.post("/api/v1/tasks/", values, format="json").json()
