"""Photos of one view find their true places, and other photos get none."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from selection.alignment import geometry
from selection.alignment.aligning import align, extend
from selection.alignment.by_hand import PointsDisagree, from_points
from selection.alignment.cropping import even_crop
from selection.alignment.sketches import Sketch
from selection.threads import Threads
from tests.support.engine_photos import SIZE, stranger
from tests.support.series import miss, moved_view, shift

THREADS = Threads(1)
SHIFTS = [shift(seed) for seed in range(5)]


def sketch(image):
    return Sketch.of(image.resize((400, 300) if image.width > image.height else (300, 400)))


def retakes():
    return [sketch(moved_view(each, light=0.4 + 0.2 * at)) for at, each in enumerate(SHIFTS)]


def miss_of(planes, at):
    true = SHIFTS[0] @ np.linalg.inv(SHIFTS[at])
    return miss(geometry.relative_to(planes[0], planes[at]), true)


def test_retakes_in_other_light_land_where_they_belong_and_nothing_else_does():
    others = [stranger(0), stranger(1), Image.new("RGB", SIZE, "white")]
    mirrored = moved_view(SHIFTS[0], image=stranger(0)).transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    planes = align([*retakes(), *map(sketch, [*others, mirrored])], THREADS)
    assert set(planes) == set(range(5))
    assert max(miss_of(planes, at) for at in planes) < 0.004


def test_a_sideways_photo_is_turned():
    sideways = moved_view(SHIFTS[0]).transpose(Image.Transpose.ROTATE_90)
    planes = align([*retakes()[:3], sketch(sideways)], THREADS, reference=0)
    turn = np.array([[0, -1, 1], [1, 0, 0], [0, 0, 1]])
    assert miss(geometry.relative_to(planes[0], planes[3]), turn) < 0.005


def test_the_reference_says_which_of_two_views_is_wanted():
    other_view = [sketch(moved_view(each, image=stranger(0))) for each in SHIFTS[:2]]
    assert set(align([*retakes(), *other_view], THREADS, reference=6)) == {5, 6}


def test_new_photos_join_a_plane_without_moving_it():
    sketches = retakes()
    known = align(sketches[:2], THREADS)
    planes = extend(sketches, known, THREADS)
    assert all(np.array_equal(planes[at], known[at]) for at in known)
    assert miss_of(planes, 4) < 0.004


def test_a_view_that_slowly_changes_altogether_stays_aligned(monkeypatch):
    """Each photo has a quarter that is new, so the last shares nothing with the first ones."""
    monkeypatch.setattr("selection.alignment.refining.MOST_AVERAGED", 4)  # As in a long series.
    view, images = stranger(0), []
    for step in range(12):
        if step > 5:
            strip = (120 * (step % 4), 0, 120 * (step % 4 + 1), SIZE[1])
            view.paste(stranger(step).crop(strip), strip[:2])
        images.append(moved_view(shift(step), image=view))
    planes = align(list(map(sketch, images)), THREADS)
    assert len(planes) == 12
    true = shift(0) @ np.linalg.inv(shift(11))
    assert miss(geometry.relative_to(planes[0], planes[11]), true) < 0.005


def stamped(image):
    pen = ImageDraw.Draw(image)
    pen.rectangle((5, 275, 475, 358), "#222")
    text = "Town Hall Square 14, Old Town, Xi'an\nLat 34.246012 Long 108.904377\n09/03/2026 12:04"
    pen.text((15, 280), text, "white", font_size=21)
    return image


def test_a_stamp_aligns_nothing_and_misleads_nothing():
    assert len(align([sketch(stamped(stranger(n))) for n in range(3)], THREADS)) == 1
    planes = align([sketch(stamped(moved_view(each))) for each in SHIFTS[:3]], THREADS)
    assert max(miss_of(planes, at) for at in range(3)) < 0.005


@pytest.mark.parametrize("seed", range(3))
def test_every_usual_frame_fills_the_crop_and_an_odd_one_does_not_shrink_it(seed):
    usual = [np.eye(3), *(np.linalg.inv(shift(10 * seed + n)) for n in range(8))]
    zoomed_in = np.array([[0.3, 0, 0.1], [0, 0.3, 0.5], [0, 0, 1]])
    crop = even_crop([*usual, zoomed_in])
    assert crop.width * crop.height > 0.5
    corners = [geometry.moved(np.linalg.inv(crop.frame_of(e)), geometry.CORNERS) for e in usual]
    assert np.abs(np.array(corners) - 0.5).max() < 0.503


@pytest.mark.parametrize(("count", "most_miss"), [(2, 0.04), (4, 0.012)])
def test_a_few_rough_clicks_align_a_photo(count, most_miss):
    here = np.array([[0.2, 0.25], [0.8, 0.7], [0.75, 0.2], [0.25, 0.8]])[:count]
    there = geometry.moved(SHIFTS[1], here) + np.random.default_rng(0).normal(0, 0.002, here.shape)
    assert miss(from_points(np.hstack([here, there]), SIZE, SIZE), SHIFTS[1]) < most_miss


@pytest.mark.parametrize(
    "pairs",
    [
        [[0.5, 0.5, 0.2, 0.2], [0.5, 0.5, 0.8, 0.8]],
        [[0.2, 0.2, 0.8, 0.2], [0.8, 0.2, 0.2, 0.2], [0.5, 0.8, 0.5, 0.8]],
    ],
)
def test_clicks_on_one_spot_or_mixed_up_are_refused(pairs):
    with pytest.raises(PointsDisagree):
        from_points(np.array(pairs), SIZE, SIZE)
