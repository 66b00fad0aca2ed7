"""The job machinery, run in the test's own process."""

import errno
from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.utils import timezone

from harness.photo_files import photo_bytes
from selection import pipeline
from selection.task import TaskError
from selection.visual import VisualIndex
from selection.visual.features import LONG_SIDE_PX
from tasks_app import jobs
from tasks_app.models import Job, Photo, Run
from tasks_app.services import tasks
from tasks_app.services.base import files, indexes, scheduling
from tasks_app.services.base.jobs import leases, queue
from tasks_app.services.photos import records
from tests.support.web import api_url, client_of, make_task, make_user, photo_at, run_jobs, upload

PREPARE = Job.Kind.PREPARE
OPERATIONS = "/admin/tasks_app/job/"


def step(kind):
    assert leases.work_once(kind, jobs.HANDLERS[kind])


def fail_with(error):
    def fail(*args, **kwargs):
        raise error

    return fail


def let_leases_run_out():
    Job.objects.update(free_at=timezone.now() - timedelta(seconds=1))


def status(task):
    return scheduling.status_of(scheduling.refreshed(task))


def test_tasks_take_turns_whenever_they_join_the_queue(owner):
    huge, late = make_task(owner), make_task(owner)
    for _ in range(50):
        queue.enqueue(PREPARE, task=huge)
    Job.objects.filter(pk__in=list(queue.due_jobs().values_list("pk", flat=True)[:20])).delete()
    for _ in range(10):
        queue.enqueue(PREPARE, task=late)
    assert [job.task for job in queue.due_jobs()[:20]] == [huge, late] * 10


def test_a_small_task_is_current_long_before_a_huge_one(api, owner, monkeypatch):
    huge, small = make_task(owner), make_task(owner)
    for side in range(40):
        upload(api, huge, photo_at(side))
    upload(api, small, photo_at(90))
    backlog, work_once = [], leases.work_once

    def watched(kind, handler):
        if status(small) == "current":
            backlog.append(Job.objects.filter(kind=PREPARE).count())
        return work_once(kind, handler)

    monkeypatch.setattr(leases, "work_once", watched)
    jobs.work("prepare")
    assert backlog[0] > 20 and status(huge) == "current"


@pytest.mark.parametrize("outage", [OSError(errno.ENOSPC, "Full"), OperationalError("Away")])
def test_an_outage_never_sets_a_photo_aside(api, task, monkeypatch, outage):
    upload(api, task, photo_at(0))
    with monkeypatch.context() as broken:
        broken.setattr(VisualIndex, "features", fail_with(outage))
        for _ in range(2 * leases.MAX_ATTEMPTS):
            run_jobs()
            let_leases_run_out()
    run_jobs()
    assert Photo.objects.get().outcome == "selected"


def test_a_worker_that_cannot_see_the_files_sets_nothing_aside(api, task, settings, tmp_path):
    upload(api, task, photo_at(0))
    shared, settings.MEDIA_ROOT = settings.MEDIA_ROOT, tmp_path / "unmounted"
    for _ in range(2 * leases.MAX_ATTEMPTS):
        run_jobs()
        let_leases_run_out()
    settings.MEDIA_ROOT = shared
    run_jobs()
    assert Photo.objects.get().outcome == "selected"


def test_a_worker_that_lost_its_lease_saves_nothing(api, task, monkeypatch):
    upload(api, task, photo_at(0))
    monkeypatch.setattr(VisualIndex, "features", lambda *args: Job.objects.update(lease=uuid4()))
    step(PREPARE)
    assert not Photo.objects.get().is_ready


def test_a_job_in_hand_is_renewed_and_a_hung_one_is_noticed(task):
    queue.enqueue(PREPARE, task=task)
    seen = []

    def run(job):
        let_leases_run_out()
        leases.renew()
        seen.extend([queue.due_jobs().exists(), leases.overdue() == [job]])

    leases.work_once(PREPARE, leases.Handler(run, max_seconds=-1))
    assert (seen, leases.overdue()) == ([False, True], [])


def test_an_admin_sees_a_failed_photo_and_retries_it(api, task, monkeypatch):
    upload(api, task, photo_at(0), "<b>north.jpg")
    with monkeypatch.context() as broken:
        broken.setattr(leases, "RETRY_PAUSE", timedelta())
        broken.setattr(VisualIndex, "features", fail_with(ValueError("<i>odd")))
        run_jobs()
    assert (Photo.objects.get().outcome, status(task)) == ("unreadable", "current")
    admin = client_of(make_user("admin", is_staff=True, is_superuser=True))
    page = admin.get(OPERATIONS).text
    assert "ValueError: &lt;i&gt;odd" in page and "&lt;b&gt;north.jpg" in page
    admin.post(OPERATIONS, {"action": "retry", "_selected_action": [Job.objects.get().pk]})
    run_jobs()
    assert Photo.objects.get().outcome == "selected"
    assert "No job has failed" in admin.get(OPERATIONS).text


def test_the_operations_page_counts_the_queue_and_the_storage(api, task):
    for side in (0, 90):
        upload(api, task, photo_at(side))
    page = client_of(make_user("admin", is_staff=True, is_superuser=True)).get(OPERATIONS)
    assert page.context["queues"][0]["waiting"] == 2
    assert page.context["storage"]["largest"] == [(task, 2, len(photo_at(0) + photo_at(90)))]
    assert "No worker is running" in page.text
    assert client_of(make_user("clerk", is_staff=True)).get(OPERATIONS).status_code == 403


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (TaskError("method", "takes at most 5 photos"), "Takes at most 5 photos"),
        (ValueError("/srv/secret"), "The selection could not be finished"),
    ],
)
def test_a_failed_run_tells_the_requester_only_what_is_theirs(api, task, monkeypatch, error, shown):
    upload(api, task, photo_at(0))
    monkeypatch.setattr(leases, "RETRY_PAUSE", timedelta())
    monkeypatch.setattr(pipeline, "run_visual", fail_with(error))
    run_jobs()
    assert status(task) == "failed"
    assert Run.objects.get().error.startswith(shown)


def test_a_bare_record_is_rejected_until_an_edit_lets_it_pass(api, task):
    head = SimpleUploadedFile("far.jpg", photo_at(0, 800))
    assert api.post(api_url(task, "records/"), {"head": head}).status_code == 201
    run_jobs()
    assert Photo.objects.get().outcome == "rejected"
    assert Run.objects.first().stages[0]["in"] == 1
    tasks.edit(task, {"radius_m": 1000})
    run_jobs()
    assert Photo.objects.values_list("outcome", "reason").get() == ("pending", "")
    assert status(task) == "current"


@pytest.mark.parametrize(("decision", "kept"), [("pin", ""), ("exclude", "exclude")])
def test_what_was_granted_to_a_preview_does_not_pass_to_another_picture(api, task, decision, kept):
    original = photo_at(0)
    head = SimpleUploadedFile("north.jpg", original)
    photo_id = api.post(api_url(task, "records/"), {"head": head}).json()["id"]
    preview = SimpleUploadedFile("preview.jpg", photo_bytes(seed=99))
    api.put(f"/api/v1/photos/{photo_id}/preview/", {"file": preview})
    run_jobs()
    Photo.objects.update(is_approved=True, is_reference=True)
    api.post(api_url(task, "decisions/"), {"ids": [photo_id], "decision": decision}, format="json")
    upload(api, task, original, id=photo_id)
    run_jobs()
    photo = Photo.objects.get()
    assert (photo.preview_mismatch, photo.is_approved, photo.is_reference) == (True, False, False)
    assert photo.decision == kept


def test_a_photo_hidden_during_a_run_is_not_selected_by_it(api, task, monkeypatch):
    upload(api, task, photo_at(0))
    run_visual = pipeline.run_visual

    def hide_meanwhile(photos, *args, **kwargs):
        if photos:
            records.update_photos(task.photos.all(), is_hidden=True)
        return run_visual(photos, *args, **kwargs)

    monkeypatch.setattr(pipeline, "run_visual", hide_meanwhile)
    run_jobs()
    assert Photo.objects.values_list("outcome", "rank").get() == ("rejected", None)


def test_stages_on_different_workers_give_the_same_outcomes(api, owner, monkeypatch):
    def outcomes():
        task = make_task(owner, radius_m=100, budget=2)
        for side, distance_m in ((0, 40), (90, 40), (180, 40), (270, 400)):
            upload(api, task, photo_at(side, distance_m), f"{side}.jpg")
        run_jobs()
        return set(task.photos.values_list("file", "outcome", "reason", "cluster"))

    on_one_worker = outcomes()
    monkeypatch.setattr(indexes, "warm", lambda pk: indexes.WarmTask(VisualIndex()))
    assert outcomes() == on_one_worker


def test_memory_stays_bounded_over_many_tasks(settings, monkeypatch):
    settings.WORKER_CACHE_MB = 35
    monkeypatch.setattr(VisualIndex, "nbytes", 10_000_000)
    ids = [uuid4() for _ in range(10)]
    held = [indexes.index_of(each) for each in ids]
    assert [indexes.index_of(each) for each in ids[-3:]] == held[-3:]
    assert indexes.index_of(ids[-4]) is not held[-4]


def test_one_decode_serves_both_the_thumbnail_and_the_features():
    assert files.Rendition.THUMBNAIL == LONG_SIDE_PX
