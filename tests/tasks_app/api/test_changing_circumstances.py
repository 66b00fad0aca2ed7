from datetime import datetime
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from harness.photo_files import photo_bytes
from selection.geo import destination
from tasks_app.models import Invitation, Membership, Photo, Task
from tasks_app.services import tasks
from tasks_app.services.campaigns import editing
from tasks_app.services.photos import records, removal
from tests.support.web import (
    TARGET,
    api_url,
    client_of,
    make_task,
    make_user,
    photo_at,
    run_jobs,
    upload,
    volunteer_in,
)
from tests.tasks_app.volunteer.parts import send_preview, send_record

FAR_AWAY = dict(zip(("lat", "lon"), destination(TARGET, 90, 5000), strict=True))


def test_a_task_is_updating_until_a_photo_sorted_into_it_is_decoded(owner, api, campaign):
    upload(api, campaign, photo_at(0))
    task = make_task(owner, campaign=campaign)
    assert list(task.jobs.filter(kind="prepare").values_list("photo__task", flat=True)) == [task.pk]
    run_jobs()
    assert api.get(api_url(task, "selection/")).json()["selected"] == ["photo.jpg"]


def test_a_moved_photo_is_still_decoded_after_its_first_task_is_deleted(owner, api, campaign):
    first, second = (make_task(owner, campaign=campaign, **at) for at in ({}, FAR_AWAY))
    upload(api, campaign, photo_at(0))
    records.correct(Photo.objects.all(), FAR_AWAY)
    removal.remove_task(first)
    run_jobs()
    assert second.photos.get().is_ready


def test_a_hidden_photo_is_not_pending_in_its_new_task(owner, api, campaign):
    upload(api, campaign, photo_at(0))
    records.update_photos(Photo.objects.all(), is_hidden=True)
    task = make_task(owner, campaign=campaign)
    run_jobs()
    assert task.photos.get().outcome == "rejected"


def test_a_correction_does_not_take_a_task_its_reference_photo(owner, api, campaign):
    task = make_task(owner, campaign=campaign)
    upload(api, campaign, photo_at(0))
    records.update_photos(Photo.objects.all(), is_reference=True)
    records.correct(Photo.objects.all(), FAR_AWAY)
    assert task.photos.get().is_reference


def test_a_record_with_no_picture_cannot_be_approved(task, api):
    volunteer = volunteer_in(task)
    bare = send_record(volunteer, task, photo_at(0)).json()["id"]
    whole = upload(volunteer, task, photo_at(90)).json()["id"]
    body = {"ids": [bare, whole], "is_approved": True}
    assert api.post(api_url(task, "decisions/"), body, format="json").status_code == 200
    assert [str(each.pk) for each in task.photos.filter(is_approved=True)] == [whole]


def test_an_original_is_not_shown_until_it_is_checked_against_its_preview(task, api):
    volunteer, original = volunteer_in(task), photo_at(0)
    photo_id = send_record(volunteer, task, original).json()["id"]
    send_preview(volunteer, photo_id, photo_bytes(seed=7, size=(300, 300)))
    run_jobs()
    upload(volunteer, task, original, id=photo_id)

    def size_shown():
        return Image.open(BytesIO(api.get(f"/api/v1/photos/{photo_id}/large/").getvalue())).size

    assert size_shown() == (300, 300)
    run_jobs()
    assert size_shown() == (640, 480)


def test_an_open_phone_hears_that_every_original_is_now_wanted(owner):
    task = make_task(owner, originals="selected")
    volunteer = volunteer_in(task)
    send_record(volunteer, task, photo_at(0))
    asked = {"changed_after": timezone.now().isoformat()}
    tasks.edit(task, {"originals": "all"})
    rows = volunteer.get(api_url(task, "my-photos/"), asked).json()["results"]
    assert [row["original_wanted"] for row in rows] == [True]


def test_coverage_of_another_layout_with_as_many_sides_is_not_shown(owner, api, campaign):
    rings = {"angle_interval_deg": 90, "height_bands": 2, "max_height_m": 40}
    task = make_task(owner, campaign=campaign, **rings)
    upload(api, task, photo_at(0))
    run_jobs()
    tasks.edit(task, {"angle_interval_deg": 45, "height_bands": 1})
    board = api.get(api_url(campaign, "progress/")).json()
    assert board["tasks"][0]["rings"] == [["missing"] * 8]


def test_the_task_form_keeps_a_campaigns_time_window(owner, api):
    start = "2026-03-14T10:00:00+08:00"
    campaign = editing.create(owner=owner, title="Street", defaults={"starts_at": start})
    url = f"/tasks/new/?campaign={campaign.pk}"
    shown = api.get(url).context["form"]["starts_at"].value()
    api.post(url, {"title": "House", **FAR_AWAY, "starts_at": f"{shown:%Y-%m-%dT%H:%M}"})
    assert Task.objects.get().starts_at == datetime.fromisoformat(start)


@pytest.mark.parametrize(("held", "offered"), [("viewer", "editor"), ("editor", "viewer")])
def test_an_invitation_raises_a_teammates_role_and_never_lowers_it(campaign, held, offered):
    user = make_user("teammate")
    Membership.objects.create(campaign=campaign, user=user, role=held)
    client_of(user).post(Invitation.objects.create(campaign=campaign, role=offered).path)
    assert Membership.objects.get().role == "editor"


def test_a_deeply_nested_browser_reading_is_refused(task, api):
    assert upload(api, task, photo_at(0), browser="[" * 100_000).status_code == 400


@pytest.mark.parametrize("name", ["taken_after", "taken_before"])
def test_a_filter_on_an_impossible_year_is_refused(task, api, name):
    answer = api.get(api_url(task, "photos/"), {name: "0001-01-01T00:00:00+08:00"})
    assert answer.status_code == 400


def test_an_original_whose_name_ends_in_a_line_break_is_served(task, api):
    file = SimpleUploadedFile("a.jpg", photo_at(0))
    photo_id = api.post(api_url(task, "photos/"), {"file": file, "name": "a\n/"}).json()["id"]
    assert api.get(f"/api/v1/photos/{photo_id}/original/").status_code == 200


def test_a_former_teammates_export_holds_none_of_the_campaigns_tasks(campaign):
    former = make_user("former")
    make_task(former, campaign=campaign)
    make_task(former, title="Their own")
    exported = client_of(former).get("/api/v1/me/").json()["tasks"]
    assert [each["title"] for each in exported] == ["Their own"]


def test_a_blocked_volunteer_opens_their_page_after_the_link_is_replaced(task):
    volunteer = volunteer_in(task)
    task.participations.update(is_blocked=True)
    tasks.replace_join_link(task)
    assert volunteer.get(f"{task.get_absolute_url()}contribute/").status_code == 200
    assert volunteer.post("/api/v1/join/", {"task": task.pk}).status_code == 200
    assert upload(volunteer, task, photo_at(0)).status_code == 403


def test_what_a_user_sends_is_not_the_devices_volunteers(task, owner, settings):
    device = volunteer_in(task, nickname="Ann")
    device.force_login(owner)
    sent = upload(device, task, photo_at(0)).json()
    del device.cookies[settings.SESSION_COOKIE_NAME]
    assert sent["credit"] == owner.username
    assert device.get(f"/api/v1/photos/{sent['id']}/original/").status_code == 404
    assert device.delete("/api/v1/me/").status_code == 204
    assert task.photos.count() == 1
