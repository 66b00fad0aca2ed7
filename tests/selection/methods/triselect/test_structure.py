import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from selection import geo, select_folder
from selection.cache import FolderCache
from selection.reconstruction.placing import place
from selection.structure import GapKind
from tests.support.orbits import CENTRE, RANGE_M, bearing_of, save_orbit

ORBIT = range(0, 360, 10)
TARGET = {"lat": CENTRE[0], "lon": CENTRE[1]}


@pytest.fixture(scope="module")
def select_for_3d(tmp_path_factory):
    cache = FolderCache(tmp_path_factory.mktemp("cache"))

    def select(bearings_deg, has_gps=True, **settings):
        folder = save_orbit(tmp_path_factory.mktemp("orbit"), bearings_deg, has_gps=has_gps)
        return select_folder(folder, cache=cache, purpose="3d-model", **settings)

    return select


def without(*arcs):
    return [each for each in ORBIT if not any(low < each < high for low, high in arcs)]


def ends(gap):
    return sorted(map(bearing_of, gap.between))


def test_a_whole_orbit_is_one_group_with_no_gap(select_for_3d):
    selection = select_for_3d(ORBIT, **TARGET)
    structure = selection.structure
    assert (structure.groups, structure.gaps) == ([selection.picks], [])
    assert "seem to overlap" in structure.verdict
    in_order = sorted(selection.picks, key=bearing_of)
    neighbours = zip(in_order, in_order[1:] + in_order[:1], strict=True)
    assert set(map(frozenset, neighbours)) <= set(map(frozenset, structure.pairs))


@pytest.mark.parametrize("target", [TARGET, {}])
def test_a_missing_arc_is_a_gap_with_a_spot_in_its_middle(select_for_3d, target):
    [gap] = select_for_3d(without((140, 220)), **target).structure.gaps
    assert (gap.kind, ends(gap)) == (GapKind.OPEN, [140, 220])
    middle = geo.destination(CENTRE, 180, RANGE_M)
    assert geo.bearing_and_distance(middle, (gap.lat, gap.lon))[1] < 2
    assert geo.turn_deg(gap.heading_deg, 0) < 3


def test_a_side_that_is_switched_off_leaves_no_gap(select_for_3d):
    assert select_for_3d(without((140, 220)), sides_off=[4], **TARGET).structure.gaps == []


def test_two_missing_arcs_split_the_set(select_for_3d):
    structure = select_for_3d(without((40, 130), (220, 310)), **TARGET).structure
    assert len(structure.groups) == 2
    assert "2 groups" in structure.verdict
    assert sorted(map(ends, structure.gaps)) == [[40, 130], [220, 310]]
    assert GapKind.OPEN not in {gap.kind for gap in structure.gaps}
    # One model may have crossed either gap, so it closes neither.
    assert structure.joined().gaps == structure.gaps


def test_with_no_gps_a_split_names_a_photo_of_each_group_and_no_spot(select_for_3d):
    [gap] = select_for_3d(without((40, 130), (220, 310)), has_gps=False).structure.gaps
    assert sorted(130 <= each <= 220 for each in ends(gap)) == [False, True]
    assert gap.lat is None


def test_one_face_of_a_building_has_no_gap(select_for_3d):
    assert select_for_3d(range(120, 250, 10), **TARGET).structure.gaps == []


def test_a_budget_leaves_one_group_and_invents_no_gap(select_for_3d):
    selection = select_for_3d(ORBIT, budget=5, **TARGET)
    assert (selection.structure.groups, selection.structure.gaps) == ([selection.picks], [])


# East, north, heading and pitch.
FLIGHTS = {
    "orbit": [(40 * np.sin(a), 40 * np.cos(a), np.degrees(a) + 180, -20) for a in range(6)],
    "orbit, stored sideways": [
        (40 * np.sin(a), 40 * np.cos(a), np.degrees(a) + 180, 0) for a in range(6)
    ],
    "wall": [(10 * step, 0, 0, 0) for step in range(6)],
    "straight down": [(x, y, 180 * (x == 30), -90) for x in (0, 30) for y in (0, 20, 40)],
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("flight", FLIGHTS)
def test_a_model_in_any_pose_is_stood_up_and_laid_on_its_fixes(flight, seed):
    east, north, heading_deg, pitch_deg = np.array(FLIGHTS[flight], float).T
    eyes = np.column_stack([east, north, np.zeros(len(east))])
    aims = Rotation.from_euler("xz", np.column_stack([pitch_deg, -heading_deg]), degrees=True)
    turns = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]) @ aims.inv().as_matrix()
    if "sideways" in flight:
        turns = Rotation.from_euler("z", 90, degrees=True).as_matrix() @ turns
    tumble = Rotation.random(rng=seed).as_matrix()
    polar = zip(np.degrees(np.arctan2(east, north)), np.hypot(east, north), strict=True)
    fixes = [geo.destination(CENTRE, *each) for each in polar]
    fixes[0] = geo.destination(CENTRE, 90, 900)  # One stray fix.

    in_model = 0.1 * eyes @ tumble.T + 7
    placing = place(in_model, turns @ tumble.T, fixes)

    assert placing.rotation @ tumble == pytest.approx(np.eye(3), abs=0.01)
    placed = placing.scale * in_model @ placing.rotation.T + placing.shift
    assert placed[1:, :2] == pytest.approx(geo.east_north(placing.origin, fixes[1:]), abs=0.1)
    assert place(in_model, turns @ tumble.T, [CENTRE] * len(eyes)).origin is None
