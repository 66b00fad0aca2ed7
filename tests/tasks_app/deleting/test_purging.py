"""A task or a campaign is gone at once, and its rows and files follow in small steps."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tasks_app.jobs import HANDLERS
from tasks_app.models import Campaign, Job, Photo, Run, Task, Upload
from tasks_app.services.base.jobs import leases
from tasks_app.services.campaigns import editing
from tasks_app.services.photos import purging, removal
from tests.support.web import (
    api_url,
    client_of,
    make_task,
    photo_at,
    run_jobs,
    upload,
    volunteer_in,
)
from tests.tasks_app.deleting.helpers import stored

TUS = {"Tus-Resumable": "1.0.0"}


def campaign_of(owner, count):
    campaign = editing.create(owner=owner, title="Flood")
    Task.objects.bulk_create(
        Task(campaign=campaign, owner=owner, title="House", lat=1, lon=1) for _ in range(count)
    )
    return campaign


def test_the_request_does_the_same_work_for_any_number_of_tasks(api, owner):
    def queries_to_delete(count):
        campaign = campaign_of(owner, count)
        with CaptureQueriesContext(connection) as queries:
            assert api.delete(api_url(campaign)).status_code == 204
        return len(queries)

    assert queries_to_delete(1) == queries_to_delete(50)


def test_nothing_of_a_deleted_campaign_can_be_reached_while_its_rows_wait(api, owner):
    campaign = campaign_of(owner, 0)
    task, volunteer = make_task(owner, campaign=campaign, is_public=True), volunteer_in(campaign)
    photos = [upload(volunteer, campaign, photo_at(0, away_m)).json() for away_m in (40, 9000)]
    begun = volunteer.post(api_url(campaign, "uploads/"), headers=TUS | {"Upload-Length": "9"})
    run_jobs()
    api.delete(api_url(campaign))
    assert Photo.objects.count() == 2
    urls = [api_url(task), api_url(campaign, "photos/"), task.join_path, campaign.join_path]
    urls += [f"/api/v1/photos/{each['id']}/original/" for each in photos]
    for client in (api, volunteer, client_of()):
        assert {client.get(url).status_code for url in urls} == {404}
    assert volunteer.head(begun["Location"], headers=TUS).status_code == 404
    assert volunteer.get("/api/v1/me/").json()["photos"] == []
    assert api.get("/api/v1/tasks/").json()["results"] == []


def test_each_step_is_small_and_the_last_leaves_nothing(api, owner, monkeypatch):
    monkeypatch.setattr(removal, "PHOTOS_AT_ONCE", 2)
    monkeypatch.setattr(purging, "TASKS_AT_ONCE", 2)
    campaign = campaign_of(owner, 4)
    make_task(owner, campaign=campaign)
    for side in range(0, 300, 50):
        upload(api, campaign, photo_at(side, 9000 if side == 0 else 40))
    begun = api.post(api_url(campaign, "uploads/"), headers=TUS | {"Upload-Length": "9"})
    piece = {"content_type": "application/offset+octet-stream"}
    api.patch(begun["Location"], b"half", headers=TUS | {"Upload-Offset": "0"}, **piece)
    run_jobs()
    assert stored("uploads") and stored("cache")
    api.delete(api_url(campaign))
    left = 11
    while leases.work_once("purge", HANDLERS["purge"]):
        before, left = left, Photo.objects.count() + Task.with_deleted.count()
        assert before - left <= 2
    run_jobs()
    assert not any(model._base_manager.exists() for model in (Campaign, Photo, Run, Upload, Job))
    assert stored() == set()


def test_a_campaign_takes_a_deleted_tasks_reference_and_photo_again_at_once(api, owner):
    campaign = campaign_of(owner, 0)
    first = make_task(owner, campaign=campaign, reference="7")
    upload(api, campaign, photo_at(0))
    api.delete(api_url(first))
    second = make_task(owner, campaign=campaign, reference="7")
    assert not second.photos.exists()
    assert upload(api, campaign, photo_at(0)).status_code == 201
    run_jobs()
    assert stored("originals") == {second.photos.get().original.name}
