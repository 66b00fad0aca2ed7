from unittest.mock import Mock

import pytest

from selection import pipeline
from selection.folder import load_folder
from selection.simulation import simulate_crowd
from tasks_app.models import Job, Photo, Run
from tasks_app.services import tasks
from tasks_app.services.base.jobs import leases
from tasks_app.services.runs import outcomes
from tests.support.web import api_url, make_task, photo_at, run_jobs, upload


def selection_of(api, task):
    return api.get(api_url(task, "selection/")).json()


def test_a_folder_that_arrives_in_pieces_gives_what_the_library_picks(api, owner, tmp_path):
    crowd = simulate_crowd(30, seed=3, size=(640, 480))
    settings = crowd.task.to_json() | {
        "starts_at": crowd.task.starts_at,
        "ends_at": crowd.task.ends_at,
    }
    task = make_task(owner, **settings)
    for piece in (crowd.shots[:10], crowd.shots[10:20], crowd.shots[20:]):
        for shot in piece:
            upload(api, task, shot.jpeg, shot.name)
        run_jobs()
    crowd.save(tmp_path / "crowd")
    expected = pipeline.select(load_folder(tmp_path / "crowd"), crowd.task)
    selection = selection_of(api, task)
    assert selection["selected"] == expected.selected
    assert [each["name"] for each in selection["stages"]] == ["prefilter", "viewpoints", "visual"]
    assert dict(task.photos.values_list("file", "outcome")) == {
        each.file: each.outcome for each in expected.photos
    }


@pytest.mark.parametrize(("arrivals", "is_steadied"), [(1, True), (4, False)])
def test_earlier_picks_steady_a_run_only_when_few_photos_are_new(
    api, task, monkeypatch, arrivals, is_steadied
):
    upload(api, task, photo_at(0))
    run_jobs()
    earlier, spy = Run.objects.get().picks, Mock(wraps=pipeline.run_visual)
    monkeypatch.setattr(pipeline, "run_visual", spy)
    for number in range(arrivals):
        upload(api, task, photo_at(45 + 45 * number))
    run_jobs()
    assert spy.call_args.kwargs["previous"] == (earlier if is_steadied else [])


def test_the_status_is_updating_until_a_run_takes_the_photo_in(api, task):
    assert selection_of(api, task)["status"] == "current"
    upload(api, task, photo_at(0), "north.jpg")
    assert selection_of(api, task)["status"] == "updating"
    run_jobs()
    selection = selection_of(api, task)
    assert (selection["status"], selection["selected"]) == ("current", ["north.jpg"])


def test_a_burst_shares_one_run(api, task):
    for side in range(0, 360, 45):
        upload(api, task, photo_at(side))
    run_jobs()
    assert Run.objects.count() == 1


def test_a_new_budget_reruns_only_the_chooser(api, task):
    for side in (0, 90, 180):
        upload(api, task, photo_at(side))
    run_jobs()
    api.patch(api_url(task), {"budget": 2}, format="json")
    assert list(Job.objects.values_list("kind", flat=True)) == ["visual"]
    run_jobs()
    assert len(selection_of(api, task)["selected"]) == 2


def test_a_smaller_radius_rejects_what_now_lies_outside(api, task):
    upload(api, task, photo_at(0, 300))
    run_jobs()
    api.patch(api_url(task), {"radius_m": 200}, format="json")
    run_jobs()
    assert Photo.objects.get().reason == "Taken 300 m from the target; the limit is 200 m"


def test_a_run_that_keeps_failing_gives_up_and_the_next_change_tries_again(api, task, monkeypatch):
    upload(api, task, photo_at(0))
    with monkeypatch.context() as broken:
        broken.setattr(leases, "RETRY_PAUSE", leases.RETRY_PAUSE * 0)
        broken.setattr(pipeline, "run_visual", lambda *args, **kwargs: 1 / 0)
        run_jobs()
    assert selection_of(api, task)["status"] == "failed"
    upload(api, task, photo_at(90))
    run_jobs()
    assert selection_of(api, task)["status"] == "current"


def test_old_runs_are_thinned(api, task, monkeypatch):
    monkeypatch.setattr(outcomes, "RUNS_KEPT", 2)
    for _ in range(4):
        tasks.rerun(task)
        run_jobs()
    assert Run.objects.count() == 2


@pytest.mark.parametrize(
    ("new_and_old", "labels"),
    [
        ([(0, 1), (0, 1), (1, 0)], {0: 1, 1: 0}),
        ([(0, 0), (1, 0), (1, 0), (2, None)], {1: 0, 0: 1, 2: 2}),
    ],
)
def test_clusters_keep_their_colours(new_and_old, labels):
    assert outcomes.stable_labels(new_and_old) == labels
