"""What a volunteer is told when Stage III sets their photo aside, or doubts it."""

import pytest

from harness.photo_files import photo_bytes
from selection.methods.triselect.screening import RULES
from selection.results import Outcome
from tasks_app.models import Photo
from tasks_app.services.photos.verdicts import POOR_SHOTS
from tests.support.web import api_url, photo_at, upload, volunteer_in
from tests.tasks_app.volunteer.test_guidance import sent_to
from tests.tasks_app.volunteer.test_translation import in_chinese


def judged(task, content=None, **outcome):
    client = volunteer_in(task)
    upload(client, task, content or photo_at(0))
    Photo.objects.update(**outcome)
    return client


def row_of(client, task):
    return client.get(api_url(task, "my-photos/")).json()["results"][0]


def test_each_of_the_engines_poor_shots_has_its_remedy():
    reasons = {why.reason for _, why in RULES if why.outcome is Outcome.LOW_QUALITY}
    assert reasons == {each.fault for each in POOR_SHOTS}


@pytest.mark.parametrize("why", [why for _, why in RULES], ids=[rule.__name__ for rule, _ in RULES])
def test_every_rule_is_told_in_chinese_with_no_word_of_another_photo(task, why):
    reason = f"{why.reason}. Placed by its match with theirs.jpg"
    is_doubted = why.outcome is Outcome.NEEDS_REVIEW
    client = judged(task, outcome=why.outcome, reason=reason, unverified=is_doubted)
    row = row_of(in_chinese(client), task)
    words = row["reason"] + row["advice"]["badge"] + row["advice"]["text"]
    assert not any(letter.isascii() and letter.isalpha() for letter in words)
    assert ("重新拍摄" in words, "发起人" in words) == (not is_doubted, is_doubted)


def test_a_covered_lens_is_named_with_what_to_do(task):
    client = judged(task, outcome="low_quality", reason="Something covers the lens")
    assert row_of(client, task)["advice"]["text"] == (
        "Something covers the lens. Keep fingers clear of it and take it again"
    )


@pytest.mark.parametrize(
    ("is_doubted", "badge", "words"),
    [(True, "In review", "The requester will decide"), (False, "Needs details", "where it was")],
)
def test_only_stage_one_asks_for_a_position(task, is_doubted, badge, words):
    client = judged(task, photo_bytes(1), outcome="needs_review", unverified=is_doubted)
    advice = row_of(client, task)["advice"]
    assert (advice["badge"], advice["is_about_picture"]) == (badge, is_doubted)
    assert words in advice["text"]


def test_a_volunteer_whose_photo_is_in_review_is_sent_on(task):
    client = judged(task, outcome="needs_review", unverified=True, sector=0)
    assert sent_to(client, task)["sector"] != 0


def test_a_thermal_twin_is_not_said_to_meet_the_terms(task):
    client = judged(task, outcome="rejected", is_thermal=True)
    assert row_of(client, task)["advice"]["text"] == "Another photo shows the same view"
