from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from tasks_app.models import Assessment, Finding, Notice, Task
from tasks_app.services import tasks
from tasks_app.services.findings import assessments, recording, urgency
from tasks_app.services.findings.assessments import Change
from tests.support.web import api_url, make_task, photo_at, run_jobs, upload, volunteer_in
from tests.tasks_app.findings.builders import GRADE, assessment, post, say, set_form, teammate


def ago(**span):
    return (timezone.now() - timedelta(**span)).isoformat()


def test_a_repeat_is_kept_once_and_its_id_is_nobody_elses(house, volunteer, neighbour, owner):
    body = {"id": str(uuid4()), "answers": {"grade": "Minor"}}
    assert post(volunteer, house, "findings/", **body).status_code == 201
    again = post(volunteer, house, "findings/", **body | {"answers": {"grade": "Major"}})
    assert (again.status_code, again.json()["answers"]) == (200, {"grade": "Minor"})
    stolen = post(neighbour, house, "findings/", **body)
    assert (stolen.status_code, stolen.json()["code"]) == (409, "id_taken")
    next_door = make_task(owner, campaign=house.campaign)
    assert post(volunteer, next_door, "findings/", **body).status_code == 409
    assert Finding.objects.count() == 1


def test_each_kind_keeps_its_type(house, volunteer):
    given = {"grade": "None", "hazards": ["Wires", "Gas"], "lived_in": False, "depth": 0}
    say(volunteer, house, **given, remarks=" =1+1 ")
    assert assessment(house).answers == given | {"hazards": ["Gas", "Wires"], "remarks": "=1+1"}


def test_a_wrong_answer_is_refused_by_name(house, volunteer):
    for answers, named in [
        ({"grade": "Bad"}, "Damage"),
        ({"grade": ["Minor"]}, "Damage"),
        ({"hazards": [["Gas"]]}, "Hazards"),
        ({"hazards": "Gas"}, "Hazards"),
        ({"lived_in": 1}, "Lived in"),
        ({"depth": True}, "Water depth"),
        ({"depth": 10**400}, "Water depth"),
        ({"remarks": "x" * 2001}, "Remarks"),
        ({"colour": "red"}, "colour"),
        ({"grade": None, "remarks": " "}, "Give an answer"),
    ]:
        response = post(volunteer, house, "findings/", answers=answers)
        assert response.status_code == 400
        assert named in response.content.decode()
    as_a_form = {"answers": '{"grade": "Minor"}', "note": "Only this would be kept"}
    assert volunteer.post(api_url(house, "findings/"), as_a_form, "multipart").status_code == 415
    assert not Finding.objects.exists()


def test_a_required_question_holds_up_neither_a_note_nor_an_editors_change(api, owner):
    depth = {"key": "depth", "label": "Depth", "kind": "number"}
    task = make_task(owner, questions=[GRADE | {"required": True}, depth])
    volunteer = volunteer_in(task)
    for client in (volunteer, api):
        assert (
            "Damage" in post(client, task, "findings/", answers={"depth": 2}).json()["answers"][0]
        )
    assert post(volunteer, task, "findings/", note="A dog is inside").status_code == 201
    say(volunteer, task, grade="Minor")
    say(api, task, depth=2)
    assert assessment(task).answers == {"grade": "Minor", "depth": 2}


def test_an_editor_overrules_and_else_the_latest_by_its_own_time(house, api, volunteer, neighbour):
    say(volunteer, house, grade="Major", depth=1, remarks="One")
    say(neighbour, house, grade="Minor", depth=1.0, remarks="Two", made_at=ago(hours=3))
    assert (assessment(house).answers["grade"], assessment(house).disputed) == ("Major", ["grade"])
    grade = say(api, house, grade="Minor")
    say(volunteer, house, grade="None", depth=2)
    total = assessment(house)
    assert (total.answers["grade"], total.answers["depth"], total.graded) == ("Minor", 2, ["grade"])
    assert api.delete(f"/api/v1/findings/{grade['id']}/").status_code == 204
    assert (assessment(house).answers["grade"], assessment(house).seen) == ("None", None)


def test_changing_ones_mind_is_no_disagreement_and_a_fast_clock_wins_nothing(house, volunteer):
    say(volunteer, house, grade="Major", made_at=ago(days=-300))
    say(volunteer, house, grade="Minor")
    assert (assessment(house).answers, assessment(house).disputed) == ({"grade": "Minor"}, [])


def test_a_volunteer_reads_and_withdraws_only_their_own(house, api, volunteer, neighbour):
    first, second = say(volunteer, house, grade="Minor"), say(neighbour, house, grade="Major")

    def authors(client):
        return [
            each["author"] for each in client.get(api_url(house, "findings/")).json()["results"]
        ]

    assert (authors(volunteer), authors(api)) == (["First"], ["First", "Second"])
    assert volunteer.delete(f"/api/v1/findings/{second['id']}/").status_code == 404
    assert neighbour.delete(f"/api/v1/findings/{second['id']}/").status_code == 204
    assert assessment(house).answers == {"grade": "Minor"}
    assert volunteer.delete(f"/api/v1/findings/{first['id']}/").status_code == 204
    assert not Assessment.objects.exists()


def test_what_was_said_before_closing_still_arrives(house, api, volunteer):
    tasks.set_closed(house.campaign, True)
    assert post(volunteer, house, "findings/", note="Late").json()["code"] == "closed"
    say(volunteer, house, grade="Minor", made_at=ago(minutes=5))
    say(api, house, grade="Major")


def test_one_volunteer_cannot_fill_a_task(house, volunteer, monkeypatch):
    monkeypatch.setattr(recording, "MAX_PER_VOLUNTEER", 1)
    say(volunteer, house, grade="Minor")
    assert post(volunteer, house, "findings/", note="More").json()["code"] == "too_many"


def test_changes_since_a_time(house, owner, api, volunteer):
    steady, new = (make_task(owner, campaign=house.campaign) for _ in range(2))
    say(volunteer, house, grade="Minor", depth=1)
    say(volunteer, steady, grade="None")
    since = timezone.now()
    say(api, house, grade="Major", depth=1)
    say(api, steady, grade="None")
    say(volunteer, new, grade="Minor", made_at=ago(days=1))
    assert assessments.changes_since(Task.objects.all(), since) == {
        house.pk: [Change("grade", "Minor", "Major")],
        new.pk: [Change("grade", None, "Minor")],
    }


def test_a_graded_task_comes_back_when_its_photos_change(house, api, volunteer):
    def waiting():
        return [
            need for _, _, need in api.get(api_url(house.campaign, "assessing/")).json()["tasks"]
        ]

    def shown():
        return api.get(api_url(house, "assessment/")).json()

    assert waiting() == []
    upload(volunteer, house, photo_at(0, seed=1))
    run_jobs()
    assert waiting() == ["ungraded"]
    seen = shown()["seen"]
    say(api, house, grade="Minor")
    tasks.rerun(house)
    run_jobs()
    assert waiting() == []
    later = upload(volunteer, house, photo_at(90, seed=2)).json()["id"]
    run_jobs()
    assert waiting() == ["photos_changed"]
    assert [each["id"] for each in shown()["photos"] if each["is_new"]] == [later]
    post(api, house, "findings/", answers={"grade": "Minor"}, seen=seen)  # From a stale tab.
    assert waiting() == ["photos_changed"]
    post(api, house, "findings/", seen=shown()["seen"])
    assert (waiting(), shown()["need"]) == ([], "graded")
    tasks.edit(house, {"budget": 1})
    run_jobs()
    assert waiting() == []
    unpicked = upload(volunteer, house, photo_at(0, seed=3)).json()["id"]
    house.photos.filter(outcome="selected").update(is_pinned=True)
    house.photos.update(is_confirmed=True)
    run_jobs()
    assert waiting() == ["photos_changed"]
    new = [(each["id"], each["is_pick"]) for each in shown()["photos"] if each["is_new"]]
    assert new == [(unpicked, False)]


def test_the_queue_leads_with_the_urgent_and_needs_no_query_for_each_task(
    house, owner, api, volunteer, neighbour, django_assert_max_num_queries
):
    for title, priority in [("House 10", 1), ("House 2", 1), ("School", 2)]:
        task = make_task(owner, campaign=house.campaign, title=title, priority=priority)
        say(volunteer, task, grade="Minor")
    say(neighbour, task, grade="Major")
    post(volunteer, house, "findings/", urgent=True)
    with django_assert_max_num_queries(6):
        queue = api.get(api_url(house.campaign, "assessing/")).json()
    assert [name for _, name, _ in queue["tasks"]] == ["Tower", "School", "House 2", "House 10"]
    assert queue["counts"] == {"waiting": 4, "disputed": 1, "graded": 0, "all": 4}


@pytest.fixture
def mail_server(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"


def test_urgent_mails_the_editors_once_and_stays_until_it_is_handled(
    house, api, volunteer, mail_server
):
    teammate(house.campaign, "editor")
    teammate(house.campaign, "viewer")
    body = {"id": str(uuid4()), "urgent": True, "note": "Gas\nBcc: x@example.org"}
    for _ in range(2):
        assert post(volunteer, house, "findings/", **body).json()["team_alerted"]
    notices = list(Notice.objects.order_by("recipient"))
    assert [each.recipient for each in notices] == ["editor@example.org", "owner@example.org"]
    assert notices[0].subject == "Urgent: Tower"
    for words in ("> Gas\n> Bcc", "not an emergency call", f"/tasks/{house.pk}/assess/"):
        assert words in notices[0].body
    say(api, house, grade="Major")
    unseen = post(volunteer, house, "findings/", urgent=True).json()["id"]
    post(volunteer, house, "findings/", note="Fine now", handles=[body["id"], unseen])
    assert post(api, house, "findings/", handles=[body["id"]]).status_code == 409
    assert assessment(house).is_urgent
    post(api, house, "findings/", handles=[body["id"], unseen])
    assert not assessment(house).is_urgent


def test_urgent_mail_is_limited_and_the_findings_are_not(
    house, volunteer, neighbour, mail_server, monkeypatch
):
    def alerts(client, times):
        sent = (post(client, house, "findings/", urgent=True) for _ in range(times))
        return [each.json()["team_alerted"] for each in sent]

    monkeypatch.setattr(urgency, "MAILS_PER_TEAM", 4)
    assert alerts(volunteer, 4) == [True, True, True, False]
    assert alerts(neighbour, 2) == [True, False]
    assert (Notice.objects.count(), assessment(house).findings) == (4, 6)
    Finding.objects.update(created_at=timezone.now() - urgency.WINDOW)
    assert alerts(volunteer, 1) == [True]


def test_with_no_mail_server_nobody_is_said_to_be_alerted(house, volunteer, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    assert post(volunteer, house, "findings/", urgent=True).json()["team_alerted"] is False


def test_an_answer_to_an_earlier_form_is_kept_as_it_was_asked(house, api, volunteer):
    say(volunteer, house, depth=3)
    reworded = GRADE | {"label": "Harm", "choices": ["Light", "Heavy"]}
    needed = {"label": "Roof on?", "kind": "yes_no", "required": True}
    set_form(api, house.campaign, [reworded, needed])
    late = say(volunteer, house, grade="Minor", lived_in=True)
    assert late["asked"]["grade"] == {"label": "Damage", "kind": "choice"}
    assert assessment(house).answers == {"depth": 3, "grade": "Minor", "lived_in": True}
    assert post(volunteer, house, "findings/", answers={"grade": "Never"}).status_code == 400
    tallies = api.get(api_url(house, "assessment/")).json()["tallies"]
    assert [(each["label"], bool(each["question"])) for each in tallies] == [
        ("Harm", True),
        ("Roof on?", True),
        ("Water depth", False),
        ("Lived in?", False),
    ]


def test_every_way_of_editing_a_form_keeps_the_earlier_one(house, owner, api, volunteer):
    def asking(word):
        return [GRADE | {"choices": [word]}]

    lone = make_task(owner, questions=asking("Old"))
    api.patch(api_url(lone), {"questions": []}, "json")
    say(volunteer_in(lone), lone, grade="Old")
    api.patch(api_url(house), {"questions": asking("Own")}, "json")
    api.patch(api_url(house.campaign), {"defaults": {"questions": asking("Shared")}}, "json")
    assert api.post(api_url(house.campaign, "apply-defaults/")).json() == {"count": 1}
    for word in ("Minor", "Own", "Shared"):
        say(volunteer, house, grade=word)
