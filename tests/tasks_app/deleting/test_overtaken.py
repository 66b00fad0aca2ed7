"""A deletion lands at the worst moment of an upload. CI runs these on both databases."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError

from tasks_app.access import Actor
from tasks_app.models import Job, Photo, Volunteer
from tasks_app.services import tasks
from tasks_app.services.campaigns import editing
from tasks_app.services.flows import leaving
from tasks_app.services.photos import removal
from tests.support.web import api_url, make_task, photo_at, run_jobs, upload, volunteer_in
from tests.tasks_app.deleting.helpers import once_stored, stored
from tests.tasks_app.volunteer.parts import send_record

# Foreign keys are checked only when a transaction really commits.
pytestmark = pytest.mark.django_db(transaction=True)

DELETIONS = {
    "photo": lambda task: removal.remove_photos(Photo.objects.all()),
    "task": removal.remove_task,
    "owner": lambda task: leaving.delete(Actor(task.owner)),
    "volunteer": lambda task: leaving.delete(Actor(volunteer=Volunteer.objects.get())),
}


@pytest.mark.parametrize("is_purged", [False, True])
@pytest.mark.parametrize(
    ("part", "deleted"),
    [(part, each) for part in ("whole", "preview", "original") for each in DELETIONS][1:],
)
def test_the_upload_gets_404_and_leaves_nothing(task, monkeypatch, part, deleted, is_purged):
    volunteer, content = volunteer_in(task), photo_at(0)
    known = {} if part == "whole" else {"id": send_record(volunteer, task, content).json()["id"]}

    def delete():
        DELETIONS[deleted](task)
        if is_purged:
            run_jobs()

    once_stored(monkeypatch, delete)
    if part == "preview":
        file = SimpleUploadedFile("preview.jpg", content)
        answer = volunteer.put(f"/api/v1/photos/{known['id']}/preview/", {"file": file})
    else:
        answer = upload(volunteer, task, content, **known)
    assert (answer.status_code, answer.json()["code"]) == (404, "deleted")
    run_jobs()
    assert (Photo.objects.count(), Job.objects.count(), stored()) == (0, 0, set())


def test_a_photo_for_a_campaign_outlives_the_task_that_it_was_headed_for(owner, monkeypatch):
    campaign = editing.create(owner=owner, title="Flood")
    task = make_task(owner, campaign=campaign)
    once_stored(monkeypatch, lambda: removal.remove_task(task))
    answer = upload(volunteer_in(campaign), campaign, photo_at(0))
    assert (answer.status_code, answer.json()["task"]) == (201, None)
    run_jobs()
    assert stored("originals") == {Photo.objects.get().original.name}


def test_an_edit_of_a_task_that_has_just_gone_gets_404(api, task, monkeypatch):
    edit = tasks.edit

    def delete_then_edit(*args):
        removal.remove_task(task)
        return edit(*args)

    monkeypatch.setattr(tasks, "edit", delete_then_edit)
    assert api.patch(api_url(task), {"budget": 3}).status_code == 404


def test_a_deadlock_is_not_blamed_on_the_connection(api, task, monkeypatch):
    class Deadlock(Exception):
        sqlstate = "40P01"

    def deadlock(*args):
        raise OperationalError from Deadlock()

    monkeypatch.setattr(tasks, "edit", deadlock)
    answer = api.patch(api_url(task), {"budget": 3})
    assert (answer.status_code, answer.json()["code"]) == (503, "busy")
