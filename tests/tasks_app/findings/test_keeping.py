"""Findings are in a backup and in their author's export, and go with what they belong to."""

from io import BytesIO
from uuid import uuid4

import pytest
from django.contrib.auth.models import User

from tasks_app import models
from tasks_app.access import Actor
from tasks_app.services.flows import leaving
from tasks_app.services.upkeep import rows
from tests.support.web import TARGET, api_url, photo_at, run_jobs, upload
from tests.tasks_app.findings.builders import FORM, assessment, post, say, set_form, teammate

TABLES = ["Finding", "PhotoNote", "Proposal", "Assessment", "EarlierForm", "Webhook", "Delivery"]


def stored():
    return {name: list(getattr(models, name).objects.order_by("pk").values()) for name in TABLES}


@pytest.fixture
def busy(house, api, volunteer, neighbour):
    """Everything that `volunteer` says has the word "private" in it."""
    campaign = house.campaign
    campaign.webhooks.create(url="https://hooks.invalid/", events=["finding.created"])
    set_form(api, campaign, [FORM[0], FORM[-1]])
    say(neighbour, house, grade="Minor")
    say(volunteer, house, grade="Major", remarks="private answer")
    post(neighbour, house, "findings/", note="Its webhook message quotes the task's answers")
    post(volunteer, campaign, "notes/", photo=str(uuid4()), text="private note")
    place = {"title": "private place", "lat": TARGET[0], "lon": TARGET[1], "note": "private"}
    post(volunteer, campaign, "proposals/", **place)
    return house


def test_a_backup_holds_them_all(busy):
    before, backup = stored(), BytesIO()
    assert all(before.values())
    rows.dump(backup)
    models.Task.objects.all().delete()
    models.Campaign.objects.all().delete()
    rows.load(BytesIO(backup.getvalue()))
    assert stored() == before


def test_a_volunteer_exports_and_then_erases_all_that_they_said(busy, volunteer, neighbour):
    export = volunteer.get("/api/v1/me/").json()
    assert [len(export[name]) for name in ("findings", "notes", "proposals")] == [2, 1, 1]
    assert "private" not in neighbour.get("/api/v1/me/").content.decode()
    assert volunteer.delete("/api/v1/me/").status_code == 204
    assert "private" not in str(stored())
    assert (assessment(busy).answers, assessment(busy).disputed) == ({"grade": "Minor"}, [])


@pytest.mark.parametrize("takes_them", [False, True])
def test_a_team_keeps_an_editors_grades_unless_they_take_them(busy, api, neighbour, takes_them):
    editor, user = teammate(busy.campaign, "editor"), User.objects.get(username="editor")
    say(editor, busy, grade="None")
    photo = upload(neighbour, busy, photo_at(0)).json()["id"]
    post(editor, busy, "notes/", photo=photo, text="Here")
    assert "Your teams keep your 2 grades and notes" in editor.get("/account/").content.decode()
    leaving.delete(Actor(user), with_team_photos=takes_them)
    assert assessment(busy).answers["grade"] == ("Major" if takes_them else "None")
    assert models.PhotoNote.objects.filter(by_team=True).exists() != takes_them
    latest = api.get(api_url(busy, "findings/")).json()["results"][-1]
    assert latest["author"] == ("Second" if takes_them else "A former editor")


def test_a_removed_editor_exports_their_grades_but_cannot_delete_them(house):
    editor = teammate(house.campaign, "editor")
    say(editor, house, grade="Major")
    house.campaign.memberships.filter(user__username="editor").delete()
    (finding,) = editor.get("/api/v1/me/").json()["findings"]
    assert finding["answers"] == {"grade": "Major"}
    assert editor.delete(f"/api/v1/findings/{finding['id']}/").status_code == 404


def test_they_go_with_their_task_and_their_campaign(busy, api):
    api.delete(api_url(busy))
    run_jobs()
    assert "private answer" not in str(stored())
    api.delete(api_url(busy.campaign))
    run_jobs()
    assert not any(stored().values())
