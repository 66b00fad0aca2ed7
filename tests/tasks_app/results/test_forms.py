"""A form saves only what was changed in it, and a repeat does nothing twice."""

import pytest
from django.forms.models import model_to_dict

from tasks_app.models import Campaign, Membership, Notice, Task
from tasks_app.services import tasks
from tasks_app.services.campaigns import editing
from tests.support.web import client_of, make_task, make_user
from tests.tasks_app.results.forms import fields_of

ELSEWHERE = {
    "title": "Spire",
    "lat": 34.25,
    "radius_m": None,
    "budget": 20,
    "formats": ["png"],
    "is_public": True,
    "priority": 3,
    "purpose": "3d-model",
    "ends_at": None,
    "licence": "CC0-1.0",
}
NEW = {"title": "Tower", "lat": "48.2", "lon": "16.37"}


@pytest.fixture
def campaign(owner):
    defaults = {"budget": 8, "starts_at": "2026-05-01T08:00:30+02:00"}
    return editing.create(owner=owner, title="Town", description="One\nTwo", defaults=defaults)


def edit_url(scope):
    return f"{scope.get_absolute_url()}edit/"


def stored(scope):
    return model_to_dict(type(scope).objects.get(pk=scope.pk))


@pytest.mark.parametrize(
    ("typed", "saved"),
    [
        ({}, {}),
        ({"description": "Mind the gap"}, {"description": "Mind the gap"}),
        ({"budget": ""}, {"budget": None}),
        ({"publish_photos": []}, {"publish_photos": False}),
        ({"formats": ["jpeg"]}, {"formats": ["jpeg"]}),
        ({"lat": "34.3, 108.8"}, {"lat": 34.3, "lon": 108.8}),
    ],
)
def test_a_stale_task_form_saves_only_what_was_typed(api, owner, campaign, typed, saved):
    values = {"description": "One\nTwo", "radius_m": 80.5, "budget": 8, "publish_photos": True}
    task = make_task(owner, **values)
    api.patch(f"/api/v1/tasks/{task.pk}/", {"ends_at": "2026-07-01T18:00:30"}, format="json")
    shown = fields_of(api.get(edit_url(task)))
    tasks.edit(task, ELSEWHERE | {"campaign": campaign})
    before = stored(task)
    assert api.post(edit_url(task), shown | typed).status_code == 302
    assert stored(task) == before | saved


def test_a_form_that_was_turned_down_still_knows_what_it_showed(api, task):
    shown = fields_of(api.get(edit_url(task)))
    tasks.edit(task, {"budget": 20})
    again = api.post(edit_url(task), shown | {"title": "Spire", "min_distance_m": "900"})
    assert list(again.context["form"].errors) == ["min_distance_m"]
    api.post(edit_url(task), fields_of(again) | {"min_distance_m": "9"})
    assert Task.objects.values_list("title", "min_distance_m", "budget").get() == ("Spire", 9, 20)


def test_stale_settings_leave_the_budget_on_every_task(api, owner, campaign):
    task = make_task(owner, campaign=campaign)
    shown = fields_of(api.get(edit_url(campaign)))
    api.post(edit_url(campaign), fields_of(api.get(edit_url(campaign))) | {"budget": "20"})
    editing.edit(Campaign.objects.get(), {"title": "City", "licence": "CC0-1.0"})
    before = stored(campaign), stored(task)
    assert before[1]["budget"] == 20
    api.post(edit_url(campaign), shown | {"description": "Mind the gap"})
    assert (stored(campaign), stored(task)) == (
        before[0] | {"description": "Mind the gap"},
        before[1],
    )


def test_a_new_task_keeps_its_campaigns_exact_time(api, campaign):
    url = f"/tasks/new/?campaign={campaign.pk}"
    api.post(url, fields_of(api.get(url)) | NEW)
    assert Task.objects.get().starts_at.isoformat() == "2026-05-01T06:00:30+00:00"


def test_close_and_reopen_save_what_was_typed(api, task, campaign):
    for scope in (task, campaign):
        shown = fields_of(api.get(edit_url(scope)))
        wrong = api.post(edit_url(scope), shown | {"budget": "-1", "action": "close"})
        assert wrong.context["form"].errors and not stored(scope)["closed_at"]
        for action in ("close", "reopen"):
            api.post(edit_url(scope), shown | {"description": action, "action": action})
            now = stored(scope)
            assert (now["description"], bool(now["closed_at"])) == (action, action == "close")


@pytest.mark.parametrize(("url", "model"), [("/tasks/new/", Task), ("/campaigns/new/", Campaign)])
def test_a_repeat_leads_to_what_the_first_one_made(api, url, model):
    sent = fields_of(api.get(url)) | NEW
    first, second = api.post(url, sent), api.post(url, sent)
    assert (first.status_code, second.url, model.objects.count()) == (302, first.url, 1)
    assert "already sent" in api.get(second.url).text
    api.post(url, sent | {"title": "After going back"})
    api.post(url, fields_of(api.get(url)) | NEW)
    assert model.objects.count() == 3


def test_a_repeat_replaces_no_second_link_and_deletes_without_an_error(api, task):
    url = f"/tasks/{task.pk}/invite/"
    sent = {"csrfmiddlewaretoken": fields_of(api.get(edit_url(task)))["csrfmiddlewaretoken"]}
    api.post(url, sent)
    token = Task.objects.get().join_token
    api.post(url, sent)
    assert Task.objects.get().join_token == token != task.join_token
    answers = [api.post(edit_url(task), sent | {"action": "delete"}) for _ in range(2)]
    assert [each.url for each in answers] == ["/", "/"]


def test_a_form_that_was_refused_can_be_sent_again(api, campaign):
    mate = make_user("mate")
    member = Membership.objects.create(campaign=campaign, user=mate, role="editor")
    client = client_of(mate)
    sent = fields_of(client.get(edit_url(campaign))) | {"title": "City"}
    Membership.objects.update(role="viewer")
    assert client.post(edit_url(campaign), sent).status_code == 403
    member.save()
    client.post(edit_url(campaign), sent)
    assert Campaign.objects.get().title == "City"


def test_a_repeat_of_close_does_not_undo_a_reopening(api, task):
    sent = fields_of(api.get(edit_url(task))) | {"action": "close"}
    api.post(edit_url(task), sent)
    tasks.set_closed(Task.objects.get(), False)
    api.post(edit_url(task), sent)
    assert (Task.objects.get().is_closed, Notice.objects.count()) == (False, 1)


def test_someone_who_lost_access_is_told_why(owner, task, campaign):
    for scope in (task, campaign):
        page = f"{scope.get_absolute_url()}?tab=review"
        assert client_of().get(page).url.startswith("/accounts/login/?next=")
        answer = client_of(make_user(scope.title)).get(page)
        assert answer.status_code == 404 and "is not in its team" in answer.text
    tasks_that_never_were = client_of().get(f"/tasks/{campaign.pk}/")
    assert tasks_that_never_were.status_code == 302
