"""Requesters' overrides, and what the pipeline does for every method."""

import io
import random
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from PIL import Image

from selection.photos import Decision
from selection.results import USABLE_OUTCOMES, Outcome
from selection.sectors import SectorState
from selection.simulation import Flaw
from selection.task import Purpose, TaskSpec
from tests.support.engine_photos import (
    SIZE,
    building,
    changed,
    crowd,
    photo,
    results,
    ring,
    run,
    stranger,
    task_at,
    without_position,
)

FRONT = range(130, 191, 10)


@pytest.mark.parametrize("method", ["triselect", "random"])
def test_pins_come_first_whatever_the_checks_say(method):
    odd = [photo("far", stranger(1), 0, distance_m=900), photo("blank", Image.new("RGB", SIZE))]
    photos = changed([*odd, *ring(FRONT)], {"far", "blank"}, decision=Decision.PIN)
    picks = run(photos, task_at(budget=3, method=method)).picks
    assert (set(picks[:2]), len(picks)) == ({"far", "blank"}, 3)
    assert set(run(photos, task_at(budget=1, method=method)).picks) == {"far", "blank"}


def test_a_pin_stands_for_its_view():
    photos = [replace(photo("mine", building(160), 160), decision=Decision.PIN), *ring(FRONT)]
    assert results(run(photos, task_at()))["view-160"].replaced_by == "mine"


def test_an_excluded_photo_is_not_picked_and_covers_nothing():
    photos = changed(ring([0, *FRONT]), {"view-0"}, decision=Decision.EXCLUDE)
    selection = run(photos, task_at(), previous=["view-0"])
    assert selection.photos[0].outcome is Outcome.REJECTED
    assert selection.coverage[0].state is SectorState.MISSING


def test_accepting_waives_the_terms_and_still_judges_the_picture():
    simulated, photos = crowd()
    accepted = [replace(without_position(each), decision=Decision.ACCEPT) for each in photos]
    found = results(run(accepted, simulated.task))
    faults = {Flaw.BLURRED: Outcome.LOW_QUALITY, Flaw.OFF_TOPIC: Outcome.OFF_TOPIC}
    for shot in simulated.shots:
        outcome = found[shot.name].outcome
        assert outcome is faults[shot.flaw] if shot.flaw in faults else outcome in USABLE_OUTCOMES


def test_a_confirmed_photo_competes_as_verified():
    photos = [photo("far", stranger(1), 0, distance_m=900), *ring(FRONT)]
    selection = run(changed(photos, {"far"}, decision=Decision.CONFIRM), task_at(budget=4))
    assert "far" in selection.picks
    assert selection.coverage[0].state is SectorState.COVERED


def test_a_reference_defines_the_subject_without_competing():
    wrong = [
        photo(f"wrong-{n}", stranger(1).rotate(8 * n).resize((480 - 40 * n, 360)), 130 + 8 * n)
        for n in range(8)
    ]
    reference = replace(photo("old", building(155), 0, distance_m=9000), is_reference=True)
    found = results(run([reference, *wrong, *ring([150, 170])], task_at()))
    assert found["old"].outcome is Outcome.REJECTED
    assert {found[each.id].outcome for each in wrong} == {Outcome.OFF_TOPIC}
    assert "reference" in found["wrong-0"].reason
    assert (found["view-150"].outcome, found["view-150"].unverified) == (Outcome.SELECTED, False)


def test_a_reference_with_no_date_does_not_wait_for_review():
    reference = replace(photo("old", building(155), 155), is_reference=True)
    (found,) = run([reference], task_at(starts_at=datetime(2026, 1, 1, tzinfo=UTC))).photos
    assert found.outcome is Outcome.REJECTED
    assert found.reason.startswith("Used only as the reference. The photo does not say when")


def test_a_reference_that_matches_nothing_leaves_the_picks_unverified():
    reference = replace(photo("old", stranger(1)), is_reference=True)
    selection = run([reference, *ring(FRONT)], task_at(budget=2))
    assert [results(selection)[pick].unverified for pick in selection.picks] == [True, True]


def test_an_unknown_time_needs_review():
    selection = run(ring([160]), task_at(starts_at=datetime(2026, 1, 1, tzinfo=UTC)))
    assert (selection.picks, selection.photos[0].outcome) == ([], Outcome.NEEDS_REVIEW)


def test_an_unreadable_photo_does_not_stop_the_rest(tmp_path):
    good = ring(FRONT)
    broken = [
        replace(good[0], id="cut", sha256="a" * 64, open=lambda: io.BytesIO(b"\xff\xd8\xff")),
        replace(good[0], id="gone", sha256="b" * 64, open=lambda: (tmp_path / "gone").open("rb")),
        replace(good[0], id="refused", record=replace(good[0].record, error="Not a photo")),
    ]
    selection = run([*changed(broken, {"cut"}, decision=Decision.PIN), *good], task_at(budget=2))
    assert [each.outcome for each in selection.photos[:3]] == [Outcome.UNREADABLE] * 3
    assert len(selection.picks) == 2


@pytest.mark.parametrize("seed", range(60))
def test_any_mix_gives_a_consistent_result(seed):
    rng = random.Random(seed)
    simulated, everything = crowd()
    decisions = [None] * 9 + list(Decision)
    lost = rng.choice([0, 0.3, 1])
    photos = [
        replace(
            without_position(each) if rng.random() < lost else each,
            decision=rng.choice(decisions),
            is_reference=rng.random() < 0.02,
        )
        for each in rng.sample(everything, rng.choice([1, 2, 5, 20, 70]))
    ]
    budget, purpose = rng.choice([None, 1, 3, 8, 100]), rng.choice(list(Purpose))
    task = replace(rng.choice([simulated.task, TaskSpec()]), budget=budget, purpose=purpose)
    previous = [each.id for each in rng.sample(everything, rng.choice([0, 10]))]
    selection = run(photos, task, previous=previous)

    pins = {each.id for each in photos if each.decision is Decision.PIN}
    excluded = {each.id for each in photos if each.decision is Decision.EXCLUDE}
    picks = set(selection.picks)
    assert [each.id for each in selection.photos] == [each.id for each in photos]
    assert picks == {each.id for each in selection.photos if each.outcome is Outcome.SELECTED}
    assert pins <= picks
    assert not excluded & picks
    assert len(picks) == len(selection.picks) <= max(budget or len(photos), len(pins))
    for each in selection.photos:
        assert each.reason
        assert (each.replaced_by in picks) == (each.outcome is Outcome.REDUNDANT)


@pytest.mark.parametrize(
    ("module", "heavy"),
    [("selection.methods", {"numpy"}), ("selection.pipeline", {"cv2", "scipy"})],
)
def test_heavy_libraries_load_only_when_needed(module, heavy):
    code = f"import sys, {module}; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
