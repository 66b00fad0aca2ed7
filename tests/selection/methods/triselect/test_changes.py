"""A change is outlined where it is, even when little but the subject's surroundings is left."""

from datetime import UTC, datetime, timedelta

import numpy as np
from shapely import Polygon, box

from selection.results import Outcome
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
from tests.support.series import BEARING_DEG, collapsed

NOON = datetime(2026, 3, 9, 4, tzinfo=UTC)


def after(image):
    taken_at = NOON + timedelta(days=1)
    later = [
        photo(f"later-{n}", retake(image, n), BEARING_DEG, taken_at=taken_at) for n in range(2)
    ]
    return run([*later, *ring(FRONT, taken_at=NOON)], task_at(budget=5))


def overlap(change, pixels):
    true, found = box(*np.divide(pixels, SIZE * 2)), Polygon(change.outlines[0])
    return (true & found).area / (true | found).area


def test_damage_is_outlined_in_the_pick():
    hole = (190, 130, 320, 240)
    selection = after(collapsed(hole))
    ((name, change),) = selection.changes.items()
    assert (name in selection.picks, change.since, change.is_confirmed) == (True, "view-160", True)
    assert overlap(change, hole) > 0.4


def test_a_subject_that_is_gone_is_a_change_and_not_something_else():
    gone, image = (60, 0, 420, 290), building(BEARING_DEG).copy()
    image.paste(stranger(3).crop(gone), gone[:2])
    selection = after(image)
    ((name, change),) = selection.changes.items()
    assert results(selection)[name].reason.startswith("Shows a change")
    assert overlap(change, gone) > 0.5


def test_a_later_photo_of_something_else_is_no_change():
    selection = after(stranger(0))
    assert not selection.changes
    assert results(selection)["later-0"].outcome is not Outcome.SELECTED
