from collections import Counter
from datetime import datetime, timedelta, timezone

import cv2
import numpy as np
import pytest

from selection.folder import load_folder
from selection.prefilter import judge
from selection.sectors import place
from selection.simulation import Flaw, render_view, simulate_crowd

SMALL = (320, 240)


def test_a_seed_gives_the_same_bytes_and_another_seed_others():
    first, again, other = (simulate_crowd(3, seed, size=SMALL).shots for seed in (1, 1, 2))
    assert [shot.jpeg for shot in first] == [shot.jpeg for shot in again]
    assert first[0].jpeg != other[0].jpeg


@pytest.mark.parametrize("target", [(34.246, 108.904), (-33.45, -70.66), (0.0001, 180)])
def test_the_files_say_what_the_records_say(tmp_path, target):
    start = datetime(2026, 5, 1, 9, tzinfo=timezone(-timedelta(hours=3, minutes=30)))
    crowd = simulate_crowd(20, target=target, size=SMALL, starts_at=start)
    crowd.save(tmp_path)
    for shot, photo in zip(crowd.shots, load_folder(tmp_path), strict=True):
        read, meant = photo.record, shot.record
        assert read.position == pytest.approx(meant.position, abs=1e-6)
        assert read.heading_deg == pytest.approx(meant.heading_deg)
        assert (read.file, read.taken_at) == (meant.file, meant.taken_at)
        assert (read.width_px, read.height_px) == (meant.width_px, meant.height_px)


def test_stage_one_stops_exactly_the_late_far_and_tiny():
    crowd = simulate_crowd(400, 5)
    checks = {Flaw.LATE: ["time"], Flaw.FAR: ["distance"], Flaw.TINY: ["resolution"]}
    assert {shot.flaw for shot in crowd.shots} == {None, *Flaw}
    for shot in crowd.shots:
        failed = [finding.check for finding in judge(shot.record, crowd.task).failed]
        assert failed == checks.get(shot.flaw, [])


def test_missing_sectors_stay_empty_and_some_spots_are_popular():
    crowd = simulate_crowd(300, 2, missing_sectors=(0, 5))
    counts = Counter(place(shot.record, crowd.task).sector for shot in crowd.shots)
    assert counts.keys() == {1, 2, 3, 4, 6, 7}
    assert max(counts.values()) > 3 * min(counts.values())


def test_neighbouring_views_match_and_opposite_views_do_not():
    def matches(first_deg, second_deg):
        views = (np.asarray(render_view(each, size=(512, 384))) for each in (first_deg, second_deg))
        first, second = (cv2.SIFT.create().detectAndCompute(view, None)[1] for view in views)
        pairs = cv2.BFMatcher().knnMatch(first, second, 2)
        return sum(best.distance < 0.6 * runner_up.distance for best, runner_up in pairs)

    assert matches(170, 185) > max(60, 4 * matches(180, 0))
