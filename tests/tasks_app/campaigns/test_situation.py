"""Totals by answer or attribute on the board and in the report, the daily mail, and the link."""

import random
from datetime import UTC, datetime, timedelta
from io import BytesIO
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tasks_app.api.campaigns import shared
from tasks_app.exports import report
from tasks_app.models import Change, Finding, Notice, Photo
from tasks_app.models.campaign import CampaignShare, DailyReport, LayerKey
from tasks_app.services import tasks
from tasks_app.services.campaigns import breakdowns, daily, sharing
from tasks_app.services.campaigns.board import Board
from tasks_app.services.photos import removal
from tasks_app.services.results import progress
from tasks_app.services.upkeep import rows
from tests.support.basemaps import add_town
from tests.support.shapes import box
from tests.support.web import TARGET, api_url, client_of, make_task, run_jobs
from tests.tasks_app.campaigns.builders import post, task_at, teammate
from tests.tasks_app.campaigns.situations import FORM, answer, pick
from tests.tasks_app.results.runs import finish_run


@pytest.fixture
def houses(api, campaign, volunteer):
    """Destroyed by an editor's grade, minor by a volunteer's answer, and with no answer."""
    made = [
        task_at(
            campaign, 400 * at, title=title, questions=FORM, attributes={"owner": f"Ltd {at % 2}"}
        )
        for at, title in enumerate(["Mill", "School", "Barn"])
    ]
    answer(volunteer, made[0], {"grade": "Minor", "people": 3, "remark": "Key under the mat"})
    answer(api, made[0], {"grade": "Destroyed", "hazards": ["Gas", "Fire"]})
    answer(volunteer, made[1], {"grade": "Minor", "people": 2, "hazards": ["Gas"]}, urgent=True)
    return made


def board_of(client, campaign, **query):
    return client.get(api_url(campaign, "progress/"), query).json()


def counts_of(document):
    return {
        each["name"]: {group["title"]: group["count"] for group in each["groups"] if group["count"]}
        for each in document["breakdowns"]
    }


def test_a_large_campaigns_link_may_lag_but_hides_answers_at_once(
    api, campaign, houses, monkeypatch
):
    monkeypatch.setattr(shared, "TASKS_PER_SECOND_KEPT", 0.01)
    link = sharing.share(campaign, ["grade"])
    url = reverse("api-situation", args=[link.token])
    assert b"Destroyed" in client_of().get(url).content
    sharing.choose_answers(campaign, show=[], hide=["grade"])
    assert b"Destroyed" not in client_of().get(url).content
    sharing.stop_sharing(campaign)
    assert client_of().get(url).status_code == 404


def test_the_board_totals_by_grade_or_by_anything_else(api, campaign, houses):
    board = board_of(api, campaign)
    assert counts_of(board) == {"answer:grade": {"Minor": 1, "Destroyed": 1, "No answer": 1}}
    assert [(each["title"], each["flags"]) for each in board["tasks"]] == [
        ("School", ["urgent"]),
        ("Barn", []),
        ("Mill", ["graded", "disputed"]),
    ]
    (grades,) = board["breakdowns"]
    assert grades["groups"][grades["rows"][2][0]]["colour"] == "#d55e00"
    others = board_of(api, campaign, by=["answer:hazards", "attribute:owner", "answer:people", "x"])
    assert counts_of(others) == {
        "answer:hazards": {"Gas": 2, "Fire": 1, "No answer": 1},
        "attribute:owner": {"Ltd 0": 2, "Ltd 1": 1},
        "answer:people": {"2": 1, "3": 1, "No answer": 1},
    }
    assert others["breakdowns"][2]["numbers"] == [2, None, 3]
    for task in houses:
        tasks.edit(task, {"questions": FORM[1:]})
    assert counts_of(board_of(api, campaign, by="answer:grade")) == counts_of(board)


def test_news_of_every_kind_reaches_an_open_board(api, campaign, houses, volunteer):
    first, second = (Photo.objects.create(task=houses[2]) for _ in range(2))
    place = {"id": str(uuid4()), "title": "Shed", "lat": 34.25, "lon": 108.9, "urgent": True}
    last = api.get(api_url(campaign, "progress/"))
    for change, has_new_places in (
        (lambda: answer(api, houses[2], {"grade": "None"}), False),
        (lambda: post(volunteer, campaign, "proposals/", **place), False),
        (lambda: tasks.edit(houses[2], {"questions": [FORM[0] | {"label": "State"}]}), False),
        (lambda: tasks.edit(houses[2], {"attributes": {"roof": "tin"}}), True),
        (lambda: tasks.edit(houses[0], {"shape": box(-5, -5, 5, 5)}), True),
        (
            lambda: Change.objects.create(
                task=houses[2], photo=second, since=first, outlines=[], homography=[]
            ),
            False,
        ),
    ):
        before = last.json()["places_version"]
        change()
        now = api.get(api_url(campaign, "progress/"), headers={"If-None-Match": last["ETag"]})
        last = now if now.status_code == 200 else last
        assert (last.json()["places_version"] != before) == has_new_places
        assert last.json() == board_of(api, campaign)
    board, places = last.json(), api.get(api_url(campaign, "places/")).json()
    assert board["proposals"] == [{name: place[name] for name in ("title", "lat", "lon", "urgent")}]
    assert "changed" in board["tasks"][1]["flags"]
    assert places[str(houses[2].pk)] == {"shape": None, "attributes": {"roof": "tin"}}
    (walls,) = api.get(api_url(campaign, "sides/"), {"task": houses[0].pk}).json().values()
    assert len(walls) == 4


@pytest.mark.parametrize("seed", range(2))
def test_the_boards_short_cut_agrees_with_every_other_page(campaign, seed):
    noise = random.Random(seed)
    station = {"lat": TARGET[0], "lon": TARGET[1], "heading_deg": 10}
    kinds = [
        ({"angle_interval_deg": 90}, 4),
        ({"shape": box(-5, -5, 5, 5)}, 4),
        ({"station": station}, 1),
    ]
    for _ in range(30):
        values, count = noise.choice(kinds)
        off = noise.sample(range(count), noise.randrange(count))
        purpose = noise.choice(["survey", "survey", "time-series"])
        task = make_task(
            campaign.owner, campaign=campaign, purpose=purpose, sides_off=off, **values
        )
        if noise.random() < 0.8:
            states = noise.choices(["covered", "weak", "missing"], k=count)
            finish_run(task, states, *[{"pitch_deg": noise.choice([0, -90])}] * noise.randrange(3))
    slow = {str(each.task.pk): each.standing() for each in progress.of_tasks(campaign.tasks.all())}
    assert {row.task.id: row.standing for row in Board(campaign).rows} == slow


VALUES = st.none() | st.booleans() | st.integers() | st.text(max_size=2) | st.just({"a": [1]})
NUMBERS = st.none() | st.integers(-3, 30) | st.floats(allow_nan=False, allow_infinity=False)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(VALUES, max_size=20) | st.lists(NUMBERS, max_size=40))
def test_every_value_is_in_exactly_one_group(values):
    found = breakdowns.breakdown(breakdowns.Field("attribute", "a", "a"), values)
    assert sum(count for _, count in found.counts) == len(values)
    assert [found.group_of(at).is_blank for at in range(len(values))] == [
        each in (None, "") for each in values
    ]


def test_the_home_page_finds_a_task_by_an_attribute(api, campaign):
    task_at(campaign, title="Mill", attributes={"owner": "Société Générale", "parcel": "0071"})
    found = {
        text: "Mill" in api.get("/", {"q": text}).text for text in ("societe", "0071", "parcel")
    }
    assert found == {"societe": True, "0071": True, "parcel": False}


def report_of(client, scope, **query):
    response = client.get(f"{scope.get_absolute_url()}report/", query)
    assert response.status_code == 200
    return response


def test_the_report_gives_totals_and_what_changed_since_a_time(api, campaign, houses):
    photo = pick(api, houses[0])
    Finding.objects.filter(by_team=False).update(created_at=datetime(2026, 3, 1, 4, tzinfo=UTC))
    campaign.tasks.update(created_at=datetime(2026, 2, 1, tzinfo=UTC))
    # The town's clocks are eight hours ahead.
    page = report_of(api, campaign, since="2026-03-01T12:30")
    assert [(each.name, each.lines[0]) for each in page.context["news"].items] == [
        ("Mill", "Damage: Destroyed (was Minor)")
    ]
    earlier = report_of(api, campaign, since="2026-03-01T11:30").context["news"]
    assert [each.lines[0] for each in earlier.items] == ["Called urgent", "Damage: Destroyed"]
    grades, people, *_ = page.context["report"].totalled
    assert [count for _, count in grades.counts] == [0, 1, 1, 1] and people.total_text == "5"
    section = page.text.partition('id="task-2"')[2]
    assert "<strong>Destroyed</strong>" in section and str(photo.pk) in section
    assert "cannot be read" in report_of(api, campaign, since="Tuesday", part="x").text
    assert "Ltd 1" in report_of(api, campaign, by="attribute:owner").text
    assert "Key under the mat" in report_of(api, houses[0]).text


def test_a_long_report_has_its_pictures_in_parts(api, campaign, houses, monkeypatch):
    for task in houses:
        finish_run(task, ["covered"] * 8, {}, {})
    monkeypatch.setattr(report, "MAX_PICTURES", 4)
    pictures = [
        report_of(api, campaign, **query).text.count("/thumbnail/")
        for query in ({}, {"part": 1}, {"part": 2}, {"part": 3})
    ]
    assert pictures == [0, 4, 2, 0]
    assert "tasks 1–2" in report_of(api, campaign).text


def test_the_reports_plans_show_walls_on_the_uploaded_map(api, campaign, tmp_path):
    add_town(tmp_path, centre=TARGET)
    hall = make_task(campaign.owner, campaign=campaign, shape=box(-10, -5, 10, 5), sides_off=[2])
    pick(api, hall)
    page = report_of(api, campaign)
    assert page.text.count("<image ") == page.text.count('footprint" d="M') == 2
    assert "The north wall" in page.text and 'polygon class="not_needed"' in page.text
    picture = api.get(page.context["report"].sections[0].plan.backdrop.uri)
    assert picture["Content-Type"].startswith("image/")


def test_the_report_is_mailed_once_a_day_to_those_still_on_the_team(
    api, campaign, houses, monkeypatch
):
    def ask(client, hour):
        return client.put(api_url(campaign, "daily-report/"), {"hour": hour}, format="json")

    def mailed_at(day, hour):
        Notice.objects.all().delete()
        monkeypatch.setattr(timezone, "now", lambda: midnight + timedelta(days=day, hours=hour))
        daily.post_due()
        daily.post_due()
        return sorted(each.recipient.partition("@")[0] for each in Notice.objects.all())

    midnight = timezone.now().astimezone(houses[0].zone).replace(hour=0, minute=0)
    assert ask(api, 7).json() == {"hour": 7, "timezone": "Asia/Shanghai"}
    ask(teammate(campaign, "viewer"), 9)
    assert mailed_at(0, 6) == []
    assert mailed_at(0, 7) == ["owner"]
    body = Notice.objects.get().body
    assert "Destroyed: 1" in body and "School\n  Called urgent" in body and "?since=" in body
    ask(api, None), ask(api, 8)
    assert mailed_at(0, 23) == ["viewer"]
    campaign.memberships.all().delete()
    assert mailed_at(1, 12) == ["owner"]
    assert mailed_at(2, 12) == ["owner"] and "Nothing has changed." in Notice.objects.get().body
    tasks.set_closed(campaign, True)
    assert mailed_at(3, 12) == []
    User.objects.update(email="")
    assert ask(api, 7).json()["code"] == "no_address"


def test_the_link_shows_only_the_chosen_answers_and_approved_pictures(api, campaign, houses):
    shown, withheld = (pick(api, houses[0], bearing) for bearing in (0, 180))
    post(api, houses[0], "decisions/", ids=[str(shown.pk)], is_approved=True)
    run_jobs()
    share, stranger = api_url(campaign, "share/"), client_of()
    page = urlsplit(post(api, campaign, "share/", answers=["grade"]).json()["url"]).path
    root, asked = f"/api/v1{page}", ["answer:remark", "attribute:owner", "answer:grade"]
    situation = stranger.get(f"{root}progress/", {"by": asked})
    assert [(each["title"], each["answers"]) for each in situation.json()["tasks"]] == [
        ("Barn", {}),
        ("Mill", {"grade": "Destroyed"}),
        ("School", {"grade": "Minor"}),
    ]
    (picture,) = stranger.get(f"{root}tasks/{houses[0].pk}/photos/").json()
    blurred = api.get(f"/api/v1/blurred/{shown.pk}/large/").getvalue()
    assert stranger.get(picture["large"]).getvalue() == blurred
    assert api.get(f"{root}photos/{withheld.pk}/large/").status_code == 404
    everything = situation.text + stranger.get(page).text + stranger.get(f"{root}places/").text
    for secret in ("the mat", "Remark", "Ltd", "Gas", "urgent", campaign.join_token):
        assert secret not in everything

    api.patch(share, {"hide": ["grade"], "show": ["safe"]}, format="json")
    assert post(api, campaign, "share/", answers=["remark"]).json()["answers"] == ["safe"]
    again = stranger.get(
        f"{root}progress/", {"by": asked}, headers={"If-None-Match": situation["ETag"]}
    )
    assert again.status_code == 200 and "Destroyed" not in again.text
    assert api.patch(share, {"show": ["nothing"]}, format="json").status_code == 400
    api.delete(share)
    assert api.patch(share, {"show": ["grade"]}, format="json").status_code == 404
    assert page not in post(api, campaign, "share/").json()["url"]
    for url in (page, f"{root}progress/", picture["large"]):
        assert stranger.get(url).status_code == 404


def test_links_keys_and_mail_are_backed_up_and_go_with_their_owners(api, campaign):
    for client in (api, teammate(campaign, "viewer")):
        post(client, campaign, "layer-keys/")
        client.put(api_url(campaign, "daily-report/"), {"hour": 7}, format="json")
    page = post(api, campaign, "share/").json()["url"]
    rows.dump(backup := BytesIO())
    for model in (b"campaignshare", b"layerkey", b"dailyreport"):
        assert b"tasks_app." + model in backup.getvalue()
    User.objects.get(username="viewer").delete()
    assert LayerKey.objects.count() == DailyReport.objects.count() == 1
    removal.remove_campaign(campaign)
    assert client_of().get(page).status_code == 404
    run_jobs()
    assert not any(model.objects.exists() for model in (CampaignShare, LayerKey, DailyReport))
