"""Of several shots of one view the clear one is picked, and a later one if the view has changed."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from selection.results import Outcome
from selection.sectors import SectorState
from tests.support.engine_photos import (
    FRONT,
    SIZE,
    building,
    photo,
    results,
    retake,
    ring,
    run,
    stranger,
    task_at,
)

NOON = datetime(2026, 3, 9, 4, tzinfo=UTC)
VIEWS = (100, 150, 200)


def with_finger(image, share=0.8):
    mask = Image.new("L", SIZE)
    ImageDraw.Draw(mask).ellipse((-400, -150, SIZE[0] * share, SIZE[1] + 200), 255)
    skin = ImageOps.colorize(Image.linear_gradient("L").resize(SIZE), "#c2705a", "#7a3628")
    return Image.composite(skin, image, mask.filter(ImageFilter.GaussianBlur(14)))


def washed_out(image):
    return ImageEnhance.Brightness(ImageEnhance.Contrast(image).enhance(0.25)).enhance(1.5)


def screenshot(image):
    page = Image.new("RGB", (480, 1040), "white")
    page.paste(image, (0, 300))
    ImageDraw.Draw(page).text((20, 40), "09:41     Photos     Share", "black", font_size=24)
    return page


def stamped(image):
    image = image.copy()
    pen = ImageDraw.Draw(image)
    pen.rectangle((10, 275, 470, 355), "#222")
    lines = "Town Hall Square 14, Old Town\nLat 34.246012 Long 108.904377\n09/03/2026 12:04 GMT +8"
    pen.text((20, 280), lines, "white", font_size=21)
    return image


def collapsed(image):
    image = image.copy()
    stones = Image.fromarray(np.random.default_rng(0).integers(40, 200, (22, 26), np.uint8))
    image.paste(stones.resize((130, 110), Image.Resampling.BICUBIC), (190, 130))
    return image


@pytest.mark.parametrize("spoil", [washed_out, screenshot, lambda image: with_finger(image, 0.35)])
def test_the_clean_shot_of_each_view_is_picked(spoil):
    spoilt = [photo(f"spoilt-{each}", spoil(retake(building(each), 1)), each) for each in VIEWS]
    picks = run([*spoilt, *ring(VIEWS)], task_at(budget=3)).picks
    assert set(picks) == {f"view-{each}" for each in VIEWS}


def test_a_finger_over_the_lens_is_named_and_covers_no_side():
    selection = run([photo("finger", with_finger(building(0)), 0), *ring(FRONT)], task_at())
    finger = selection.photos[0]
    assert (finger.outcome, finger.reason) == (Outcome.LOW_QUALITY, "Something covers the lens")
    assert selection.coverage[0].state is SectorState.MISSING


def test_a_stamp_makes_no_stranger_match():
    honest = [photo(f"view-{each}", stamped(building(each)), each) for each in FRONT]
    strangers = [photo(f"odd-{n}", stamped(stranger(n)), 45 * n) for n in range(2)]
    selection = run([*strangers, *honest], task_at(budget=8))
    assert {pick.split("-")[0] for pick in selection.picks} == {"view"}
    assert selection.coverage[0].state is SectorState.MISSING


def next_day(image, count):
    taken_at = NOON + timedelta(days=1)
    return [photo(f"later-{n}", retake(image, n), 160, taken_at=taken_at) for n in range(count)]


@pytest.mark.parametrize(("count", "words"), [(1, "May show a change"), (3, "Shows a change")])
def test_a_later_photo_of_a_collapse_is_picked_and_says_so(count, words):
    photos = [*next_day(collapsed(building(160)), count), *ring(FRONT, taken_at=NOON)]
    selection = run(photos, task_at(budget=5))
    (pick,) = (each for each in selection.picks if each.startswith("later"))
    assert results(selection)[pick].reason.startswith(words)
    assert {each.replaced_by for each in selection.photos[:count]} <= {None, pick}


def test_other_light_is_no_change():
    dusk = Image.fromarray((np.asarray(building(160)) * (0.7, 0.6, 0.65)).astype(np.uint8))
    selection = run([*next_day(dusk, 3), *ring(FRONT, taken_at=NOON)], task_at(budget=5))
    assert not [each for each in selection.photos if "change" in each.reason]
