"""Reading shapes, and the sides that they have."""

import json
import math
import random

import pytest

from selection.party_walls import party_walls
from selection.prefilter import Status, judge
from selection.records import PhotoRecord
from selection.sectors import place
from selection.shapes import MAX_CORNERS, ShapeError, read_shape
from selection.side_names import side_name
from selection.sides import sides_of
from selection.stations import station_offer
from selection.task import TaskSpec
from selection.task_file import read_task_file
from tests.support.shapes import PLANE, box, camera, line, polygon

HALL = box(0, 0, 60, 20)
STATION = {"lat": PLANE.origin[0], "lon": PLANE.origin[1], "heading_deg": 90}


def names(**values):
    task = TaskSpec(**values)
    return [side_name(side.sector, 0, task) for side in sides_of(task)]


def multi(*shapes):
    return {"type": f"Multi{shapes[0]['type']}", "coordinates": [e["coordinates"] for e in shapes]}


def test_a_shape_is_read_as_lists_really_hold_it():
    ring = HALL["coordinates"][0]
    unclosed_with_heights = {"type": "Polygon", "coordinates": [[[*at, 12.5] for at in ring[:-1]]]}
    for given in (unclosed_with_heights, multi(HALL), {"type": "Feature", "geometry": HALL}):
        assert read_shape(given).to_json() == HALL
    assert names(shape=multi(box(0, 0, 30, 20), box(30, 0, 60, 20))) == names(shape=HALL)
    assert len(read_shape(multi(line((0, 0), (9, 0)), line((9, 0), (9, 9)))).parts) == 1
    with_a_shed = read_shape(multi(HALL, box(70, 0, 75, 5)))
    assert read_shape(with_a_shed.to_json()) == with_a_shed
    assert len(names(shape=with_a_shed)) == 8


def test_a_courtyard_is_kept_and_adds_no_walls():
    outer, court = [(0, 0), (40, 0), (40, 40), (0, 40)], [(9, 9), (30, 9), (30, 30), (9, 30)]
    shape = read_shape(polygon(outer, court))
    assert len(names(shape=shape)) == 4
    assert shape.distance_m(shape.label) == 0
    assert shape.distance_m(PLANE.point(20, 20)) == pytest.approx(10, abs=0.05)


def test_a_building_on_the_antimeridian_stays_whole():
    ring = [[179.9998, -16.8], [-179.9998, -16.8], [-179.9998, -16.7998], [179.9998, -16.7998]]
    task = TaskSpec(shape={"type": "Polygon", "coordinates": [ring]})
    assert [round(side.length_m) for side in sides_of(task)] == [43, 22, 43, 22]
    assert task.distance_m((-16.7999, -179.9997)) == pytest.approx(10.7, abs=0.1)
    assert TaskSpec.from_json(task.to_json()) == task


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"type": "Point", "coordinates": [1, 2]}, "Polygon or LineString"),
        ({"type": "Polygon", "coordinates": [[1, 2], [3, 4]]}, "not those of a Polygon"),
        ({"type": "Polygon", "coordinates": []}, "no coordinates"),
        ({"type": "LineString", "coordinates": [[1, 2], [1, math.nan]]}, "degrees"),
        ({"type": "LineString", "coordinates": [[680e3, 4849e3], [681e3, 4849e3]]}, "degrees"),
        (polygon([(0, 0), (20, 20), (20, 0), (0, 9)]), "crosses itself"),
        (polygon([(0, 0), (5, 0), (9, 0)]), "no area"),
        (line((0, 0), (0, 0)), "2 different corners"),
        (line((0, 0), (60_000, 0)), "limit is 50 km"),
        (line(*((at, 0) for at in range(MAX_CORNERS + 1))), "limit is 10,000"),
    ],
)
def test_a_bad_shape_is_refused_with_its_cause(given, cause):
    with pytest.raises(ShapeError, match=cause):
        read_shape(given)


def test_sides_are_named_as_people_would():
    with_a_porch = [(0, 0), (20, 0), (20, -0.8), (24, -0.8), (24, 0), (60, 0), (60, 20), (0, 20)]
    assert names(shape=polygon(with_a_porch)) == [
        *("north wall", "east wall", "south wall", "west wall")
    ]
    with_a_wing = polygon([(0, 0), (40, 0), (40, 40), (20, 40), (20, 20), (0, 20)])
    assert names(shape=with_a_wing)[::4] == ["north wall (east part)", "north wall (west part)"]
    assert names(shape=line((0, 0), (80, 0))) == [
        *("north side (0–40 m)", "north side (40–80 m)"),
        *("south side (40–80 m)", "south side (0–40 m)"),
    ]
    assert names(station=STATION) == ["view to the east"]


@pytest.mark.parametrize("seed", range(20))
def test_walls_face_out_and_do_not_depend_on_how_the_ring_is_written(seed):
    rng = random.Random(seed)
    count, size = rng.choice([4, 7, 30, 300]), rng.choice([3, 20, 200])
    turns = [2 * math.pi * (at + rng.random() / 2) / count for at in range(count)]
    ring = [((r := size * rng.uniform(0.6, 1)) * math.sin(a), r * math.cos(a)) for a in turns]
    task, at = TaskSpec(shape=polygon(ring)), rng.randrange(count)
    other = TaskSpec(shape=polygon((ring[at:] + ring[:at])[::-1]))
    assert sides_of(task).segments == pytest.approx(sides_of(other).segments, abs=0.02)
    assert 2 <= len(set(names(shape=task.shape))) == len(sides_of(task)) <= 24
    (x, y), (next_x, next_y) = sides_of(task).segments.transpose(1, 2, 0)
    assert (x * next_y - y * next_x).sum() < 0  # Clockwise.


def test_a_long_levee_has_a_bounded_number_of_stretches():
    assert 150 < len(names(shape=line(*((100 * at, 40 * (at % 2)) for at in range(300))))) <= 200


@pytest.mark.parametrize(
    ("record", "walls"),
    [
        (camera(30, 50, 180), {0}),
        (camera(55, 24, 180), {0}),  # From the label point, this is the east.
        (camera(55, 19, 180), {0}),  # GPS puts it indoors.
        (camera(50, -4), {2}),
        (camera(80, 40, 225), {0, 1}),
        (camera(70, 50, 200), {0}),  # The east wall is a sliver.
        (camera(30, 10), set()),
        (camera(30, 30, 180, pitch_deg=-90), set()),
    ],
)
def test_a_photo_shows_the_walls_in_its_frame(record, walls):
    spot = place(record, TaskSpec(shape=HALL))
    assert (set(spot.sectors), spot.points_away) == (walls, False)


def test_a_corner_shot_needs_no_compass():
    assert set(place(camera(40, 40), TaskSpec(shape=box(0, 0, 20, 15))).sectors) == {0, 1}


def test_a_photo_does_not_show_what_is_behind_it_or_behind_a_neighbour():
    assert place(camera(30, 40, 0), TaskSpec(shape=HALL)).points_away
    hidden = TaskSpec(shape=HALL, neighbours=(read_shape(box(64, -20, 75, 24)),))
    assert place(camera(90, 45, 240), hidden).sectors == (0,)
    assert place(camera(95, 5, 270), hidden).sectors == ()


def test_a_photo_of_a_line_shows_the_stretch_in_front_of_it():
    levee = TaskSpec(shape=line((0, 0), (160, 0)))
    assert place(camera(60, 30, 180), levee).sectors == (1,)
    assert place(camera(60, -30, 0), levee).sectors == (6,)


def test_distances_count_from_the_shape():
    levee = TaskSpec(shape=line((0, 0), (2000, 0)), radius_m=50, min_distance_m=10)
    assert judge(camera(20, 40), levee).status is Status.PASSED
    assert "Taken 60 m from the target" in judge(camera(1000, 60), levee).reason
    assert "keep at least 10 m" in judge(camera(20, 4), levee).reason


def walls_against_neighbours(*shapes):
    return party_walls([(each.label, each) for each in map(read_shape, shapes)])


def test_a_terraced_house_has_a_front_and_a_back():
    terrace = box(0, 0, 6, 12), box(6, 0, 12, 12), box(12.4, 0, 18, 12), box(22, 0, 28, 12)
    assert walls_against_neighbours(*terrace) == [[1], [1, 3], [3], []]


def test_a_wall_is_needed_beside_a_shed_in_its_own_site_and_in_a_second_task():
    assert walls_against_neighbours(HALL, box(0, 20, 5, 25)) == [[], [2]]
    assert walls_against_neighbours(HALL, box(-20, -20, 80, 40), HALL) == [[], [], []]


def test_walls_on_a_closed_court_are_not_needed():
    block = box(0, 20, 30, 30), box(0, 0, 30, 10), box(0, 10, 10, 20), box(20, 10, 30, 20)
    assert walls_against_neighbours(*block) == [[2], [0], [0, 1, 2], [0, 2, 3]]


def test_a_station_has_one_side_wherever_gps_puts_the_photo():
    task = TaskSpec(station=STATION, radius_m=50, min_distance_m=10)
    nowhere = PhotoRecord()
    for record in (camera(12, 3, 80), camera(-9, -14), camera(0, 1, 120), nowhere):
        assert (place(record, task).sectors, judge(record, task).status) == ((0,), Status.PASSED)
    assert place(camera(300, 0), task).sectors == ()


def test_photos_that_stand_on_the_pin_and_face_one_way_make_an_offer():
    task = TaskSpec(lat=STATION["lat"], lon=STATION["lon"])
    post = [camera(4, 3, 350), camera(-8, 2, 20), camera(1, -11), camera(-3, -3, 5)]
    assert station_offer(post, task).heading_deg == 5
    round_a_statue = [camera(8, 0, 270), camera(0, 8, 180), camera(-8, 0, 90), camera(0, -8, 0)]
    assert station_offer(round_a_statue, task) is None
    assert station_offer([*post, camera(40, 0, 5)], task) is None


def test_a_task_file_takes_a_shape_and_passes_over_attributes(tmp_path):
    values = {"shape": HALL, "sides_off": [2], "starts_at": "2026-03-14T10:00", "questions": []}
    (path := tmp_path / "task.json").write_text(json.dumps(values | {"attributes": {"storeys": 4}}))
    task = read_task_file(path)
    assert (task.shape.to_json(), task.not_needed) == (HALL, {2})
    assert task.starts_at.isoformat() == "2026-03-14T10:00:00+08:00"
