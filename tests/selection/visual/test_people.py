import numpy as np
import pytest
from PIL import Image

from harness.photo_files import textured_image
from selection.blur import Region, blurred
from selection.visual.people import find_people
from tests.support.people import FACE, PORTRAIT, detail_left, with_person


def test_a_small_person_is_blurred_and_the_rest_stays():
    image, face = with_person(size=(640, 480), side_px=100)
    copy = blurred(image, find_people(image))
    assert detail_left(copy, image, face) < 0.2
    assert detail_left(copy, image, (0.3, 0, 1, 1)) > 0.95


def test_a_face_that_fills_the_frame_is_blurred():
    image = PORTRAIT.resize((400, 400), box=tuple(FACE * PORTRAIT.width))
    assert detail_left(blurred(image, find_people(image)), image, (0.1, 0.1, 0.9, 0.9)) < 0.2


@pytest.mark.parametrize("size", [(1, 1), (3, 200), (700, 20)])
def test_any_shape_of_picture_can_be_searched(size):
    image = textured_image(size=size)
    assert blurred(image, find_people(image)).size == size


@pytest.mark.parametrize("seed", range(12))
def test_a_region_of_any_size_hides_what_is_in_it_and_no_more(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(200, 1200, 2)
    corner = rng.uniform(-0.2, 0.6, 2).clip(0)
    box = np.array([*corner, *(corner + rng.uniform(0.1, 0.9, 2)).clip(max=1)])
    image = Image.fromarray(rng.integers(0, 256, (size[1], size[0], 3), np.uint8))
    copy = np.array(blurred(image, [Region.drawn(*box)]))
    left, top, right, bottom = (box * np.tile(size, 2)).round().astype(int)
    assert copy[top:bottom, left:right].std() < 10
    near = np.s_[max(0, top - 20) : bottom + 20, max(0, left - 20) : right + 20]
    copy[near] = np.asarray(image)[near]
    assert (copy == np.asarray(image)).all()
