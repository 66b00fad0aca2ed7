"""What the default method picks for a survey, and what it leaves out."""

import random
from dataclasses import replace

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageFilter

from selection import select_folder
from selection.methods.triselect import screening
from selection.photos import Decision
from selection.pipeline import select
from selection.results import USABLE_OUTCOMES, Outcome
from selection.sectors import SectorState
from selection.simulation import Flaw
from selection.task import TaskSpec
from selection.visual import VisualIndex
from tests.engine_photos import (
    SIZE,
    building,
    changed,
    crowd,
    photo,
    results,
    retake,
    ring,
    run,
    stranger,
    task_at,
    unseen_side,
    without_position,
)

FRONT = range(110, 211, 10)


@pytest.mark.parametrize("target", [(34.246, 108.904), (-16.8, 179.9999)])
def test_a_crowd_gives_one_good_photo_of_each_side(target):
    simulated, photos = crowd(target=target)
    selection = run(photos, simulated.task)
    picks = [shot for shot in simulated.shots if shot.name in selection.picks]
    assert sorted(shot.sector for shot in picks) == list(range(8))
    assert {shot.flaw for shot in picks} == {None}
    assert {each.state for each in selection.coverage} == {SectorState.COVERED}


def test_each_flaw_gets_its_outcome():
    simulated, photos = crowd()
    found = results(run(photos, simulated.task))
    expected = {
        None: {Outcome.SELECTED, Outcome.REDUNDANT, Outcome.OVER_BUDGET},
        Flaw.BLURRED: {Outcome.LOW_QUALITY},
        Flaw.OFF_TOPIC: {Outcome.OFF_TOPIC},
    }
    for shot in simulated.shots:
        assert found[shot.name].outcome in expected.get(shot.flaw, {Outcome.REJECTED}), shot


def test_pixels_alone_go_all_the_way_round():
    simulated, photos = crowd()
    selection = run([without_position(each) for each in photos], TaskSpec(budget=8))
    picks = [shot for shot in simulated.shots if shot.name in selection.picks]
    bearings = sorted(shot.bearing_deg for shot in picks)
    assert np.diff([*bearings, bearings[0] + 360]).max() < 110
    assert not {shot.flaw for shot in picks} & {Flaw.BLURRED, Flaw.OFF_TOPIC}


def test_eight_sides_that_match_nothing_are_all_selected():
    photos = [photo(f"side-{side}", stranger(side), 45 * side) for side in range(8)]
    for task in (task_at(budget=8), task_at(), TaskSpec()):
        selection = run(photos, task)
        assert len(selection.picks) == 8
        assert all(each.unverified for each in selection.photos)


@pytest.mark.parametrize("distance_m", [None, 15, 45])
@pytest.mark.parametrize("offset_deg", [0, 10, 25])
def test_eight_sides_that_barely_match_are_all_selected(offset_deg, distance_m):
    photos = ring(range(offset_deg, 360, 45), distance_m=distance_m or 1)
    if distance_m is None:
        photos = [without_position(each) for each in photos]
    assert len(run(photos, TaskSpec()).picks) == 8


@pytest.mark.parametrize("budget", [None, 8])
@pytest.mark.parametrize("kind", ["same bytes", "saved again", "reframed", "plain"])
def test_thirty_copies_give_one(kind, budget):
    image = Image.linear_gradient("L").convert("RGB") if kind == "plain" else building(160)
    images = [retake(image, n) if kind == "reframed" else image for n in range(30)]
    photos = [photo(f"copy-{n}", each, 150 + n % 12) for n, each in enumerate(images)]
    if kind == "same bytes":
        photos = [replace(photos[0], id=each.id) for each in photos]
    selection = run(photos, task_at(budget=budget))
    (pick,) = selection.picks
    others = [each for each in selection.photos if each.id != pick]
    assert {(each.outcome, each.replaced_by) for each in others} == {(Outcome.REDUNDANT, pick)}


def test_a_pan_is_not_one_view():
    frames = [stranger(1).crop((90 * n, 0, 90 * n + 200, 360)) for n in range(4)]
    picks = run([photo(str(n), each) for n, each in enumerate(frames)], TaskSpec(budget=4)).picks
    assert len(picks) == 4


def test_no_photos_and_one_photo():
    assert select([], task_at()).picks == []
    assert select(ring([160]), task_at()).picks == ["view-160"]


@pytest.mark.parametrize(
    ("image", "word"),
    [
        (Image.new("RGB", SIZE, "white"), "Blank"),
        (Image.new("RGB", SIZE, "red"), "Blank"),
        (Image.new("RGB", (4000, 1), "black"), "Blank"),
        (Image.new("RGB", (1, 1)), "Too small"),
        (stranger(0).resize((20, 15)), "Too small"),
    ],
)
def test_a_photo_that_shows_nothing_says_so(image, word):
    for company in ([], ring([150, 160, 170])):
        result = run([photo("odd", image, 0), *company], task_at()).photos[0]
        assert result.outcome is Outcome.LOW_QUALITY
        assert word in result.reason


def test_a_sharp_photo_of_mostly_water_is_not_blurred():
    shades = np.r_[np.linspace(225, 190, 120), np.linspace(120, 70, 240)]
    water = Image.fromarray(np.tile(shades[:, None], SIZE[0]).astype(np.uint8)).convert("RGB")
    water.paste(building(340).resize((60, 45)), (200, 76))
    selection = run([photo("water", water, 340, distance_m=300), *ring(FRONT)], task_at())
    assert selection.photos[0].outcome is not Outcome.LOW_QUALITY
    assert run([photo("water", water, 340)], task_at()).picks == ["water"]


def test_a_blurred_photo_of_an_empty_side_does_not_cover_it():
    blurred = photo("blurred", building(340).filter(ImageFilter.GaussianBlur(3)), 340)
    selection = run([blurred, *ring(FRONT)], task_at())
    assert selection.photos[0].outcome is Outcome.LOW_QUALITY
    assert selection.coverage[0].state is SectorState.MISSING


@pytest.mark.parametrize("compass", [{}, {"heading_deg": None}])
@pytest.mark.parametrize("task", [task_at(budget=2), task_at(), TaskSpec()])
def test_lookalike_fronts_on_opposite_sides_are_not_merged(task, compass):
    photos = [
        photo(f"{side}-{n}", retake(building(160), side + n), side + n, **compass)
        for side in (0, 180)
        for n in range(10)
    ]
    selection = run(photos, task)
    assert sorted(pick.split("-")[0] for pick in selection.picks) == ["0", "180"]
    for each in selection.photos:
        assert (each.replaced_by or each.id).split("-")[0] == each.id.split("-")[0]


def test_the_only_photo_of_the_far_side_is_kept_but_not_a_stranger_in_the_crowd():
    photos = [
        photo("far side", unseen_side(), 340),
        photo("selfie", stranger(2), 160),
        photo("back turned", stranger(3), 45, heading_deg=45),
        photo("treetops", stranger(4), 160, height_m=15),
        *ring(FRONT),
    ]
    found = results(run(photos, task_at(budget=5)))
    assert (found["far side"].outcome, found["far side"].unverified) == (Outcome.SELECTED, True)
    assert found["selfie"].outcome is found["back turned"].outcome is Outcome.OFF_TOPIC
    assert found["treetops"].outcome in USABLE_OUTCOMES


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("budget", [None, 5])
def test_a_stranger_where_no_one_else_stood_is_left_for_a_person_to_check(budget, seed):
    selection = run([photo("cat", stranger(seed), 340), *ring(FRONT)], task_at(budget=budget))
    cat = selection.photos[0]
    assert (cat.outcome, cat.unverified) == (Outcome.OFF_TOPIC, True)
    assert selection.coverage[0].state is SectorState.MISSING


@pytest.mark.parametrize("light", [(1, 1, 1), (0.5, 0.55, 0.63), (1.1, 0.95, 0.8)])
def test_the_far_side_is_kept_in_other_light_and_ranked_after_the_verified(light):
    relit = Image.fromarray((np.asarray(unseen_side()) * light).clip(0, 255).astype(np.uint8))
    selection = run([photo("far side", relit, 340), *ring(FRONT)], task_at(budget=5))
    assert (selection.picks[4], selection.photos[0].unverified) == ("far side", True)


def test_an_unverified_photo_of_a_covered_side_gets_only_the_room_that_is_left():
    photos = [photo("unsure", unseen_side(), 160, distance_m=300), *ring(FRONT)]
    assert "unsure" not in run(photos, task_at(budget=5)).picks
    assert run(photos, task_at(budget=20)).picks[-1] == "unsure"


@pytest.mark.parametrize(("bearing_deg", "distance_m"), [(238, 45), (225, 200)])
def test_a_stranger_does_not_take_a_side_from_a_photo_of_the_subject(bearing_deg, distance_m):
    odd = photo("odd", stranger(1), bearing_deg, distance_m=distance_m)
    assert "odd" not in run([odd, *ring(FRONT)], task_at(budget=4)).picks


def test_the_compass_finds_the_far_side_of_a_small_subject():
    near = [photo(f"view-{each}", building(each), each, distance_m=7) for each in FRONT]
    back = photo("back", unseen_side(), 340, distance_m=7)
    assert "back" in run([back, *near], task_at(budget=5)).picks


@pytest.mark.parametrize("shots", [6, 40])
def test_a_burst_of_one_stranger_does_not_vouch_for_itself(shots):
    burst = [photo(f"cat-{n}", retake(stranger(1), n), 115 + 15 * (n % 6)) for n in range(shots)]
    found = results(run([*burst, *ring(FRONT)], task_at()))
    assert {found[each.id].outcome for each in burst} == {Outcome.OFF_TOPIC}


def three_views(image, bearing_deg):
    crops = (image.crop((110 * n, 0, 110 * n + 240, 360)) for n in range(3))
    return [photo(f"other-{n}", each, bearing_deg + 20 * n) for n, each in enumerate(crops)]


@pytest.mark.parametrize("bearing_deg", [140, 340])
def test_a_few_views_of_something_else_are_left_for_a_person_to_check(bearing_deg):
    photos = [*three_views(stranger(1), bearing_deg), *ring(range(90, 271, 10))]
    others = run(photos, task_at()).photos[:3]
    assert {(each.outcome, each.unverified) for each in others} == {(Outcome.OFF_TOPIC, True)}


def test_a_few_views_from_among_the_crowd_are_unverified_however_alike_they_look(monkeypatch):
    monkeypatch.setattr(screening, "ALIKE", 0)
    photos = [*three_views(stranger(1), 140), *ring(range(90, 271, 10))]
    others = run(photos, task_at(budget=6), VisualIndex()).photos[:3]
    assert {(each.outcome, each.unverified) for each in others} == {(Outcome.OVER_BUDGET, True)}


def test_confirming_one_view_vouches_for_those_that_match_it():
    photos = [*three_views(stranger(1), 340), *ring(range(90, 271, 10))]
    others = run(changed(photos, {"other-0"}, decision=Decision.CONFIRM), task_at()).photos[:3]
    assert all(each.outcome in USABLE_OUTCOMES for each in others)


def test_photos_from_the_ground_need_not_look_like_those_from_the_air():
    photos = [*three_views(stranger(1), 340), *ring(range(90, 271, 10), height_m=40)]
    assert "other-0" in run(photos, task_at()).picks


def test_a_photo_with_no_position_is_placed_by_its_match_or_needs_review():
    photos = [photo("known", building(163)), photo("unknown", stranger(1)), *ring(FRONT)]
    found = results(run(photos, task_at()))
    known, stand_in = found["known"], found[found["known"].placed_by]
    assert stand_in.id in ("view-160", "view-170")
    assert (known.sector, known.cluster) == (stand_in.sector, stand_in.cluster)
    assert stand_in.file in known.reason
    assert found["unknown"].outcome is Outcome.NEEDS_REVIEW


def test_with_no_budget_more_copies_add_no_picks():
    photos = ring(range(0, 360, 10))
    copies = [photo(f"copy-{n}", retake(building(160), n), 160) for n in range(25)]
    plain, crowded = run(photos, task_at()), run(photos + copies, task_at())
    assert 8 <= len(plain.picks) <= 18
    assert abs(len(crowded.picks) - len(plain.picks)) <= 1
    assert Outcome.OVER_BUDGET not in {each.outcome for each in crowded.photos}


@pytest.mark.parametrize("seed", range(3))
def test_names_and_order_do_not_matter(seed):
    simulated, photos = crowd()
    shuffled = random.Random(seed).sample(photos, len(photos))
    renamed = [
        replace(each, id=str(n), record=replace(each.record, file=f"{n}.jpg"))
        for n, each in enumerate(shuffled)
    ]
    picks = select(renamed, simulated.task).picks
    assert [shuffled[int(pick)].id for pick in picks] == run(photos, simulated.task).picks


def test_arriving_photos_seldom_reshuffle_the_selection():
    simulated, photos = crowd()
    picks, changes = run(photos[:50], simulated.task).picks, 0
    for count in range(51, len(photos) + 1):
        latest = run(photos[:count], simulated.task, previous=picks).picks
        changes += len(set(latest) - set(picks))
        picks = latest
    assert changes <= 4
    assert run(photos, simulated.task, previous=picks).picks == picks


def test_a_new_side_displaces_a_previous_pick():
    before = run(ring(FRONT), task_at(budget=5)).picks
    after = run(ring([*FRONT, 340]), task_at(budget=5), previous=before).picks
    assert set(after) - set(before) == {"view-340"}


def test_the_budget_curve_rises_past_the_budget():
    simulated, photos = crowd()
    curve = run(photos, replace(simulated.task, budget=3)).budget_curve
    assert len(curve) > 8
    assert curve == sorted(curve)
    assert 0 < curve[0] < curve[-1] <= 1


def test_the_library_selects_from_a_folder(tmp_path):
    for bearing_deg in (150, 160, 170):
        building(bearing_deg).save(tmp_path / f"{bearing_deg}.jpg")
    assert select_folder(str(tmp_path), budget=1).selected == ["160.jpg"]


def test_the_library_takes_settings_as_text_and_reads_a_bare_clock_in_the_tasks_zone(tmp_path):
    for day in (1, 2):
        exif = Image.Exif()
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: f"2026:03:0{day} 23:00:00"}
        retake(building(160), day).save(tmp_path / f"{day}.jpg", exif=exif)
    settings = {"formats": ["JPG"], "ends_at": "2026-03-03T00:00+08:00"}
    selection = select_folder(tmp_path, purpose="time-series", period="day", **settings)
    assert [(each.outcome, each.period) for each in selection.photos] == [
        (Outcome.SELECTED, "2026-03-01"),
        (Outcome.SELECTED, "2026-03-02"),
    ]
