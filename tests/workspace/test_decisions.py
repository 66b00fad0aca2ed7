import random
import uuid

import pytest

from tasks_app.models import Campaign, Membership, Volunteer
from tests.web import (
    api_url,
    client_of,
    make_task,
    make_user,
    photo_at,
    run_jobs,
    upload,
    volunteer_in,
)
from tests.workspace.pages import decide, feed_of, rows_of

WORDS = ("decision", "is_reference", "is_approved", "is_hidden")


def words_on(task):
    return {str(pk): rest for pk, *rest in task.photos.values_list("pk", *WORDS)}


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
    rng, ids, trail = random.Random(0), list(photos.values()), []
    for _ in range(25):
        name = rng.choice(WORDS)
        value = rng.choice(
            ["pin", "exclude", "accept", ""] if name == "decision" else [True, False]
        )
        chosen = rng.sample(ids, 1 if name == "is_reference" else rng.randint(1, 5))
        before = words_on(task)
        trail.append((before, decide(api, task, chosen, **{name: value}).json()["undo"]))
        assert {words_on(task)[pk][WORDS.index(name)] for pk in chosen} == {value}
    for before, calls in reversed(trail):
        for call in calls:
            assert decide(api, task, **call).status_code == 200
        assert words_on(task) == before


def test_overruling_lifts_only_what_holds_each_photo_back(api, task, photos):
    states = {
        "far": ("rejected", False, "", "accept"),
        "east": ("needs_review", True, "", "accept"),
        "south": ("off_topic", False, "accept", "confirm"),
        "west": ("selected", True, "", "confirm"),
        "north": ("selected", False, "confirm", "confirm"),
    }
    for name, (outcome, unverified, decision, _) in states.items():
        photo = task.photos.filter(pk=photos[name])
        photo.update(outcome=outcome, unverified=unverified, decision=decision)
    before, ids = words_on(task), [photos[name] for name in states]
    assert [pk for pk in ids if rows_of(feed_of(api, task))[pk]["is_overruled"]] == ids[-1:]
    assert [pk for pk in ids if rows_of(feed_of(api, task))[pk]["awaits_review"]] == ids[1:4:2]
    undo = decide(api, task, ids, decision="overrule").json()["undo"]
    assert [words_on(task)[pk][0] for pk in ids] == [each[-1] for each in states.values()]
    assert all(rows_of(feed_of(api, task))[pk]["is_overruled"] for pk in ids)
    for call in undo:
        decide(api, task, **call)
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


@pytest.mark.parametrize("values", [{}, {"decision": "maybe"}, {"is_hidden": None}])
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
