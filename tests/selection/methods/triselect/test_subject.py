"""Which photos the default method takes for the subject, and what becomes of the others."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from selection.photos import Decision
from selection.results import USABLE_OUTCOMES, Outcome
from selection.sectors import SectorState
from selection.task import TaskSpec
from tests.support.engine_photos import (
    FRONT,
    building,
    changed,
    photo,
    results,
    retake,
    ring,
    run,
    stranger,
    task_at,
    unseen_side,
)

HALF = range(90, 271, 10)


def covered(selection):
    return {each.sector for each in selection.coverage if each.state is SectorState.COVERED}


def three_views(image, bearing_deg):
    crops = (image.crop((110 * n, 0, 110 * n + 240, 360)) for n in range(3))
    return [photo(f"other-{n}", each, bearing_deg + 20 * n) for n, each in enumerate(crops)]


@pytest.mark.parametrize("compass", [{}, {"heading_deg": None}])
def test_one_photo_of_each_side_covers_them_all(compass):
    selection = run(ring(range(0, 360, 45), **compass), task_at(budget=8))
    assert len(selection.picks) == 8
    assert covered(selection) == set(range(8))


def test_the_first_photos_of_a_task_are_neither_off_topic_nor_proof():
    selection = run([*ring([160]), photo("odd", stranger(1), 340)], task_at())
    assert {(each.outcome, each.unverified) for each in selection.photos} == {
        (Outcome.SELECTED, True)
    }
    assert covered(selection) == set()


@pytest.mark.parametrize("light", [(1, 1, 1), (0.5, 0.55, 0.63), (1.1, 0.95, 0.8)])
def test_the_only_photo_of_the_far_side_covers_it_in_any_light(light):
    relit = Image.fromarray((np.asarray(building(350)) * light).clip(0, 255).astype(np.uint8))
    selection = run([photo("far side", relit, 350), *ring(FRONT)], task_at(budget=5))
    assert "far side" in selection.picks
    assert 0 in covered(selection)


def test_the_compass_finds_the_far_side_of_a_small_subject():
    near = [photo(f"view-{each}", building(each), each, distance_m=7) for each in FRONT]
    back = photo("back", unseen_side(), 340, distance_m=7)
    assert "back" in run([back, *near], task_at(budget=5)).picks


def test_strangers_in_the_crowd_are_off_topic_but_a_photo_from_the_air_is_not():
    photos = [
        photo("selfie", stranger(2), 160),
        photo("back turned", stranger(3), 45, heading_deg=45),
        photo("treetops", stranger(4), 160, height_m=15),
        *ring(FRONT),
    ]
    found = results(run(photos, task_at(budget=5)))
    assert found["selfie"].outcome is found["back turned"].outcome is Outcome.OFF_TOPIC
    assert "Points away" in found["back turned"].reason
    assert found["treetops"].outcome in USABLE_OUTCOMES


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("budget", [None, 5])
def test_a_stranger_where_no_one_else_stood_covers_nothing(budget, seed):
    selection = run([photo("cat", stranger(seed), 340), *ring(FRONT)], task_at(budget=budget))
    assert selection.photos[0].outcome is Outcome.OFF_TOPIC
    assert selection.coverage[0].state is SectorState.MISSING


@pytest.mark.parametrize(("bearing_deg", "distance_m"), [(238, 45), (225, 200)])
def test_a_stranger_does_not_take_a_side_from_a_photo_of_the_subject(bearing_deg, distance_m):
    odd = photo("odd", stranger(1), bearing_deg, distance_m=distance_m)
    assert "odd" not in run([odd, *ring(FRONT)], task_at(budget=4)).picks


@pytest.mark.parametrize("shots", [6, 40])
def test_a_burst_of_one_stranger_does_not_vouch_for_itself(shots):
    burst = [photo(f"cat-{n}", retake(stranger(1), n), 115 + 15 * (n % 6)) for n in range(shots)]
    found = results(run([*burst, *ring(FRONT)], task_at()))
    assert {found[each.id].outcome for each in burst} == {Outcome.OFF_TOPIC}


@pytest.mark.parametrize("bearing_deg", [140, 340])
def test_views_of_something_else_are_set_aside(bearing_deg):
    selection = run([*three_views(stranger(1), bearing_deg), *ring(HALF)], task_at())
    assert {each.outcome for each in selection.photos[:3]} == {Outcome.OFF_TOPIC}
    assert 0 not in covered(selection)


def test_one_person_cannot_outvote_several():
    others = [replace(each, sender="one") for each in three_views(stranger(1), 340)]
    honest = [replace(each, sender=each.id) for each in ring([150, 165, 180])]
    assert set(run([*others, *honest], task_at()).picks) <= {each.id for each in honest}


def neighbour():
    """A building of the same style, shot from the north with the target behind the camera."""
    return [
        photo(f"neighbour-{n}", building(340 + 8 * n, seed=5), 350 + 5 * n, heading_deg=0)
        for n in range(3)
    ]


def test_a_lookalike_that_is_not_at_the_target_waits_as_one_group():
    selection = run([*neighbour(), *ring(FRONT)], task_at())
    waiting = selection.photos[:3]
    assert {(each.outcome, each.unverified) for each in waiting} == {(Outcome.NEEDS_REVIEW, True)}
    assert {each.group for each in waiting} in [{each.id} for each in waiting]
    assert {each.group for each in selection.photos[3:]} == {None}
    assert 0 not in covered(selection)


@pytest.mark.parametrize("group", [neighbour, lambda: three_views(stranger(1), 340)])
def test_confirming_one_photo_settles_its_group(group):
    photos = [*group(), *ring(HALF)]
    others = run(changed(photos, {photos[0].id}, decision=Decision.CONFIRM), task_at()).photos[:3]
    assert all(each.outcome in USABLE_OUTCOMES and not each.unverified for each in others)


def test_photos_from_the_ground_need_not_look_like_those_from_the_air():
    photos = [*three_views(stranger(1), 340), *ring(HALF, height_m=40)]
    assert "other-0" in run(photos, task_at()).picks


def test_a_reference_outweighs_the_crowd():
    first, *others = three_views(stranger(1), 340)
    selection = run([replace(first, is_reference=True), *others, *ring(FRONT)], TaskSpec())
    assert {pick.split("-")[0] for pick in selection.picks} == {"other"}
