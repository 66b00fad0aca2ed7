"""What the default method picks for a survey, and what it leaves out."""

import random
from dataclasses import replace

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageFilter

from selection import select_folder
from selection.pipeline import select
from selection.results import Outcome
from selection.sectors import SectorState
from selection.simulation import Flaw
from selection.task import TaskSpec
from tests.support.engine_photos import (
    FRONT,
    SIZE,
    building,
    crowd,
    photo,
    results,
    retake,
    ring,
    run,
    stranger,
    task_at,
    without_position,
)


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
    assert "view-340" in after
    assert len(set(after) & set(before)) >= 3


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
