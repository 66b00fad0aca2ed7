import random
import uuid

import pytest

from tasks_app.models import Campaign, Membership, Volunteer
from tasks_app.services.photos.decisions import FACTS
from tests.support.web import (
    api_url,
    client_of,
    make_task,
    make_user,
    photo_at,
    run_jobs,
    upload,
    volunteer_in,
)
from tests.tasks_app.results.pages import decide, feed_of, rows_of


def words_on(task):
    return {str(pk): rest for pk, *rest in task.photos.values_list("pk", *FACTS)}


def notes(report):
    return {note["text"]: note["ids"] for note in report["notes"]}


def test_every_later_run_obeys(api, task, photos):
    decide(api, task, [photos["far"]], decision="pin")
    decide(api, task, [photos["east"], photos["west"]], decision="exclude")
    run_jobs()
    upload(api, task, photo_at(135))
    api.post(api_url(task, "runs/"))
    run_jobs()
    answer = feed_of(api, task)
    assert answer["selection"]["picks"][0] == photos["far"]
    assert {rows_of(answer)[photos[side]]["outcome"] for side in ("east", "west")} == {"rejected"}


def test_undo_gives_each_photo_back_what_it_had(api, task, photos):
    choices = [
        {"decision": word} for word in ("pin", "exclude", "accept", "confirm", "overrule", "")
    ]
    choices += [{name: on} for name in FACTS if name != "waivers" for on in (True, False)]
    rng, ids, trail = random.Random(0), list(photos.values()), []
    for step in range(80):
        values = rng.choice(choices)
        chosen = rng.sample(ids, 1 if "is_reference" in values else rng.randint(1, 5))
        before = words_on(task)
        report = decide(api, task, chosen, **values).json()
        assert report["count"] == sum(words_on(task)[pk] != before[pk] for pk in chosen)
        trail.append((before, report["undo"]))
        if step % 10 == 0:
            run_jobs()
    for before, calls in reversed(trail):
        for call in calls:
            assert decide(api, task, **call).status_code == 200
        assert words_on(task) == before


def test_an_undo_passes_over_a_photo_that_has_gone(api, task, photos):
    [undo] = decide(api, task, [photos["east"], photos["west"]], decision="pin").json()["undo"]
    api.delete(f"/api/v1/photos/{photos['east']}/")
    report = decide(api, task, **undo).json()
    assert (report["count"], notes(report)) == (1, {"No longer in this task": [photos["east"]]})


@pytest.mark.parametrize("word", ["pin", "exclude", "accept", "confirm"])
def test_each_documented_word_is_obeyed_read_back_and_lifted(api, task, photos, word):
    far = photos["far"]
    decide(api, task, [far], decision="exclude")
    for given in (word, ""):
        decide(api, task, [far], decision=given)
        run_jobs()
        photo = api.get(f"/api/v1/photos/{far}/").json()
        assert photo["decision"] == rows_of(feed_of(api, task))[far]["decision"] == given
        assert (photo["outcome"] == "rejected") == (given in ("exclude", ""))


@pytest.mark.parametrize("fact", ["is_pinned", "is_excluded"])
def test_a_waiver_outlasts_a_pin_or_an_exclusion(api, task, photos, fact):
    decide(api, task, [photos["far"]], decision="overrule")
    for value in (True, False):
        decide(api, task, [photos["far"]], **{fact: value})
        run_jobs()
    assert task.photos.get(pk=photos["far"]).outcome != "rejected"


def test_using_many_anyway_keeps_pins_and_exclusions(api, task, photos):
    decide(api, task, [photos["east"]], decision="pin")
    decide(api, task, [photos["west"]], decision="exclude")
    report = decide(
        api, task, [photos[each] for each in ("east", "west", "far")], decision="overrule"
    ).json()
    assert report["count"] == 1
    assert notes(report) == {
        "Already in use": [photos["east"]],
        "Excluded, so left alone": [photos["west"]],
    }
    rows = rows_of(feed_of(api, task))
    assert [rows[photos[each]]["decision"] for each in ("east", "west")] == ["pin", "exclude"]


@pytest.mark.parametrize(
    ("outcome", "unverified", "awaits_review"),
    [
        ("off_topic", False, False),
        ("low_quality", False, False),
        ("selected", True, True),
        ("needs_review", True, True),
    ],
)
def test_overruling_a_doubt_about_the_picture_waives_no_term(
    api, task, photos, outcome, unverified, awaits_review
):
    east = photos["east"]

    def flags():
        row = rows_of(feed_of(api, task))[east]
        return row["is_held"], row["is_overruled"], row["awaits_review"]

    task.photos.filter(pk=east).update(outcome=outcome, unverified=unverified)
    assert flags() == (True, False, awaits_review)
    counts = [decide(api, task, [east], decision="overrule").json()["count"] for _ in range(2)]
    assert (counts, flags()) == ([1, 0], (False, True, False))
    api.patch(api_url(task), {"radius_m": 10}, format="json")
    run_jobs()
    assert task.photos.get(pk=east).outcome == "rejected"
    assert flags() == (True, False, False)


def test_a_waiver_covers_the_reason_shown_and_no_more(api, owner):
    task = make_task(owner, radius_m=500, min_height_m=10, max_height_m=40)
    photo_id = upload(api, task, photo_at(0, 635)).json()["id"]
    url = f"/api/v1/photos/{photo_id}/"

    def state():
        run_jobs()
        photo = api.get(url).json()
        return photo["outcome"], photo["waivers"]

    assert state() == ("rejected", {})
    decide(api, task, [photo_id], decision="overrule")
    assert state() == ("needs_review", {"distance": 140})
    decide(api, task, [photo_id], decision="overrule")
    assert state() == ("selected", {"distance": 140, "height": None})

    api.patch(url, {"height_m": 500}, format="json")
    assert state()[0] == "rejected"
    assert api.get(url).json()["reason"] == "Taken 500 m above the ground; the limit is 40 m"
    api.patch(url, {"height_m": None}, format="json")
    assert state()[0] == "selected"

    api.patch(api_url(task), {"radius_m": 600}, format="json")
    assert state()[0] == "selected"
    api.patch(api_url(task), {"lat": 48.2, "lon": 16.37}, format="json")
    assert state()[0] == "rejected"


@pytest.mark.parametrize(
    "values",
    [{"decision": "pin"}, {"decision": "overrule"}, {"is_approved": True}, {"is_reference": True}],
)
def test_a_hidden_photo_is_left_alone_and_the_answer_says_so(api, task, photos, values):
    far = photos["far"]
    decide(api, task, [photos["north"]], is_reference=True)
    decide(api, task, [far], is_hidden=True)
    before = words_on(task)
    report = decide(api, task, [far], **values).json()
    assert (report["count"], notes(report)) == (0, {"Hidden, so left alone": [far]})
    assert words_on(task) == before


def test_a_new_reference_replaces_the_old(api, task, photos):
    for side in ("north", "east"):
        decide(api, task, [photos[side]], is_reference=True)
    assert str(task.photos.get(is_reference=True).pk) == photos["east"]
    assert decide(api, task, list(photos.values()), is_reference=True).status_code == 400


def test_a_hidden_pick_leaves_at_once_and_can_come_back(api, task, photos):
    undo = decide(api, task, [photos["east"]], is_hidden=True).json()["undo"]
    assert photos["east"] not in feed_of(api, task)["selection"]["picks"]
    run_jobs()
    decide(api, task, **undo[0])
    run_jobs()
    assert rows_of(feed_of(api, task))[photos["east"]]["outcome"] == "selected"


def test_one_foreign_id_changes_nothing(api, owner, task, photos):
    foreign = upload(api, make_task(owner), photo_at(0)).json()["id"]
    before = words_on(task)
    assert decide(api, task, [photos["east"], foreign], decision="pin").status_code == 404
    assert words_on(task) == before


@pytest.mark.parametrize(
    "values",
    [{}, {"decision": "maybe"}, {"is_hidden": None}, {"waivers": {"luck": 1}}, {"is_undo": True}],
)
def test_an_unclear_decision_is_refused(api, task, values):
    assert decide(api, task, [str(uuid.uuid4())], **values).status_code == 400


def test_a_viewer_reads_but_decides_nothing_and_sees_no_hidden_photo(api, owner, task, photos):
    campaign = Campaign.objects.create(owner=owner, title="Town")
    api.patch(api_url(task), {"campaign": str(campaign.pk)}, format="json")
    member = Membership.objects.create(campaign=campaign, user=make_user("viewer"), role="viewer")
    viewer = client_of(member.user)
    decide(api, task, [photos["east"]], is_hidden=True)
    assert rows_of(feed_of(viewer, task)).keys() == set(photos.values()) - {photos["east"]}
    assert decide(viewer, task, [photos["west"]], decision="pin").status_code == 403
    assert viewer.get(api_url(task, "share/")).status_code == 403
    assert "/invite/" not in viewer.get(task.get_absolute_url()).text


@pytest.mark.parametrize("through_campaign", [False, True])
def test_a_blocked_volunteer_can_send_nothing_until_unblocked(api, owner, through_campaign):
    campaign = Campaign.objects.create(owner=owner, title="Town")
    task = make_task(owner, campaign=campaign)
    scope = campaign if through_campaign else task
    volunteer = volunteer_in(scope, nickname="Mei")
    upload(volunteer, scope, photo_at(0))
    [row] = api.get(api_url(task, "volunteers/")).json()["volunteers"]
    assert (row["name"], row["photos"], row["is_blocked"]) == ("Mei", 1, False)
    for blocked, status in [(True, 403), (False, 201)]:
        api.put(api_url(task, f"volunteers/{row['id']}/"), {"is_blocked": blocked}, format="json")
        assert (
            api.get(api_url(task, "volunteers/")).json()["volunteers"][0]["is_blocked"] is blocked
        )
        assert upload(volunteer, scope, photo_at(90)).status_code == status


def test_another_tasks_volunteer_cannot_be_blocked(api, owner, task):
    volunteer_in(make_task(owner))
    url = api_url(task, f"volunteers/{Volunteer.objects.get().pk}/")
    assert api.put(url, {"is_blocked": True}, format="json").status_code == 404


def test_a_deeply_nested_body_is_refused(api, task):
    answer = api.post(api_url(task, "decisions/"), "[" * 100_000, content_type="application/json")
    assert answer.status_code == 400
