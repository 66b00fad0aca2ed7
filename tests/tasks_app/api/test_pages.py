"""The task form and Django admin."""

from django.contrib import admin
from django.urls import reverse

from tasks_app.models import Campaign, Membership, Photo, Run, Task
from tests.support.web import TARGET, client_of, make_task, make_user, photo_at, run_jobs, upload
from tests.tasks_app.results.forms import fields_of

FORM = {"title": "Tower", "lat": "48.2", "lon": "16.37"}


def test_the_form_needs_only_a_title_and_a_place(api):
    page = api.post("/tasks/new/", FORM, follow=True).content.decode()
    task = Task.objects.get()
    assert task.join_path in page
    assert (task.angle_interval_deg, task.radius_m, task.is_public) == (45, None, False)


def test_the_forms_times_are_the_places_own_and_survive_an_edit(api):
    api.post("/tasks/new/", FORM | {"ends_at": "2026-07-01T18:00"})
    task = Task.objects.get()
    assert task.ends_at.isoformat() == "2026-07-01T16:00:00+00:00"
    assert 'value="2026-07-01T18:00"' in api.get(f"/tasks/{task.pk}/edit/").content.decode()
    api.post(f"/tasks/{task.pk}/edit/", FORM | {"title": "Spire", "ends_at": "2026-07-01T18:00"})
    assert Task.objects.values_list("title", "ends_at").get() == ("Spire", task.ends_at)


def test_the_form_names_a_wrong_value_and_keeps_what_was_typed(api):
    form = api.post("/tasks/new/", FORM | {"lat": "108.9"}).context["form"]
    assert form.errors == {
        "lat": ["Latitude 108.9 is not between -90 and 90: latitude and longitude look swapped."]
    }
    assert form["title"].value() == "Tower"


def test_its_owner_moves_a_task_to_a_team_and_back(api, owner, task):
    campaign = Campaign.objects.create(owner=owner, title="Town")
    member = Membership.objects.create(campaign=campaign, user=make_user("mate"), role="editor")
    mate, url = client_of(member.user), f"/tasks/{task.pk}/edit/"
    foreign = Campaign.objects.create(owner=member.user, title="Theirs")
    assert "campaign" in api.post(url, FORM | {"campaign": foreign.pk}).context["form"].errors
    assert mate.get(url).status_code == 404
    api.post(url, FORM | {"campaign": campaign.pk})
    assert f'value="{campaign.pk}" selected' in api.get(url).text
    mate.post(url, FORM | {"campaign": foreign.pk})
    api.post(url, FORM)
    assert Task.objects.get().campaign == campaign
    api.post(url, FORM | {"campaign": ""})
    assert mate.get(url).status_code == 404


def test_a_replaced_link_stops_working(api, task):
    api.post(f"/tasks/{task.pk}/invite/")
    assert client_of().post("/api/v1/join/", {"token": task.join_token}).status_code == 404


def test_every_admin_list_and_record_opens(root, api, task):
    upload(api, task, photo_at(0))
    run_jobs()
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        assert root.get(reverse(f"{name}_changelist"), {"q": "a"}).status_code == 200
        if row := model.objects.first():
            assert root.get(reverse(f"{name}_change", args=[row.pk])).status_code == 200
    assert "/thumbnail/" in root.get("/admin/tasks_app/photo/").content.decode()


def test_a_task_added_in_the_admin_takes_its_photos_from_the_tray(root, api, campaign):
    upload(api, campaign, photo_at(0))
    url = "/admin/tasks_app/task/add/"
    given = {"title": "Tower", "lat": TARGET[0], "lon": TARGET[1], "campaign": campaign.pk}
    root.post(url, fields_of(root.get(url)) | given)
    assert Photo.objects.get().task == campaign.tasks.get()


def test_the_admin_reruns_a_task_from_scratch(root, task):
    root.post("/admin/tasks_app/task/", {"action": "rerun", "_selected_action": task.pk})
    run_jobs()
    assert Run.objects.values_list("state", "is_fresh").get() == ("finished", True)


def test_deleting_in_the_admin_takes_the_files_too(root, api, owner, tmp_path):
    for model in (Photo, Task):
        upload(api, make_task(owner), photo_at(0))
        run_jobs()
        row = model.objects.first()
        root.post(f"/admin/tasks_app/{model._meta.model_name}/{row.pk}/delete/", {"post": "yes"})
        run_jobs()
        assert list(tmp_path.glob("files/originals/*/*")) == []
