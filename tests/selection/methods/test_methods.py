import hashlib
import io
from dataclasses import replace
from datetime import timedelta
from functools import partial

import numpy as np
import pytest
from PIL import Image

from selection.geo import destination
from selection.methods.catalogue import BUILT_IN
from selection.methods.landmark_graph import representatives
from selection.methods.paper import independent_set, similarities
from selection.methods.regions import Regions
from selection.methods.visual_words import verified_matches
from selection.photos import Decision, Photo
from selection.pipeline import select
from selection.records import PhotoRecord
from selection.results import Outcome
from selection.simulation import Flaw, render_view, simulate_crowd
from selection.simulation.crowd import DEFAULT_START, DEFAULT_TARGET
from selection.task import TaskError, TaskSpec

METHODS = list(BUILT_IN)[1:]
SIZE = (400, 300)


def photo_of(name, image, **record):
    file = io.BytesIO()
    image.save(file, "JPEG", comment=name)
    data = file.getvalue()
    digest = hashlib.sha256(data).hexdigest()
    return Photo(name, digest, PhotoRecord(file=name, **record), partial(io.BytesIO, data))


def swatch(name, bearing_deg=0, distance_m=50, *, colour="grey", hours=0, turn_deg=0):
    lat, lon = destination(DEFAULT_TARGET, bearing_deg, distance_m)
    return photo_of(
        name,
        Image.new("RGB", (64, 48), colour),
        lat=lat,
        lon=lon,
        heading_deg=(bearing_deg + 180 + turn_deg) % 360,
        taken_at=DEFAULT_START + timedelta(hours=hours),
    )


def run(photos, method, budget=None, **method_options):
    lat, lon = DEFAULT_TARGET
    task = TaskSpec(lat=lat, lon=lon, budget=budget, method=method, method_options=method_options)
    return select(photos, task)


def outcomes(selection):
    return {photo.id: photo.outcome for photo in selection.photos}


@pytest.fixture(scope="module")
def crowd():
    return simulate_crowd(18, 3, size=SIZE, flaws={Flaw.OFF_TOPIC: 0.06})


@pytest.fixture(scope="module")
def photos(crowd):
    return crowd.photos()


@pytest.mark.parametrize("method", METHODS)
def test_keeps_the_budget_and_ignores_names_and_order(photos, method):
    first = run(photos, method, budget=5)
    assert 1 <= len(set(first.picks)) == len(first.picks) <= 5
    assert all(photo.reason for photo in first.photos)
    renamed = [replace(photo, id=photo.id[::-1]) for photo in reversed(photos)]
    assert run(renamed, method, budget=5).selected == first.selected


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [1, 3])
def test_blank_tiny_untagged_photos_get_a_clear_result(method, count):
    blanks = [photo_of(str(n), Image.new("RGB", (1 + 40 * n, 1 + n))) for n in range(count)]
    selection = select(blanks, TaskSpec(method=method))
    expected = {"landmark-graph": Outcome.OFF_TOPIC, "aspect": Outcome.NEEDS_REVIEW}
    assert expected.get(method, Outcome.SELECTED) in outcomes(selection).values()


@pytest.mark.parametrize("method", [name for name in METHODS if name != "random"])
def test_copies_of_one_photo_give_one(photos, method):
    copies = [replace(photos[0], id=str(number)) for number in range(12)]
    selection = run(copies, method, budget=8)
    assert len(selection.picks) == 1
    assert {each.replaced_by for each in selection.photos} == {None, selection.picks[0]}


@pytest.mark.parametrize("method", [name for name in METHODS if BUILT_IN[name].max_photos])
def test_refuses_past_its_size_limit(monkeypatch, method):
    monkeypatch.setitem(BUILT_IN, method, replace(BUILT_IN[method], max_photos=2))
    with pytest.raises(TaskError, match="at most 2 photos, not 3"):
        run([swatch(name) for name in "abc"], method)


@pytest.mark.parametrize(
    ("given", "words"), [({"tua": 0.5}, "'tua' is not one of"), ({"tau": 2}, "between 0 and 1")]
)
def test_refuses_bad_options(given, words):
    with pytest.raises(TaskError, match=words):
        run([swatch("a")], "paper", **given)


def regions(centres=(), frames=(), descriptors=()):
    rows = np.reshape(descriptors, (-1, 128)).astype(np.uint8)
    return Regions(np.array(centres, "c8"), np.array(frames, "c8"), rows)


class TestPaper:
    def test_equation_six(self):
        axes = np.eye(128) * 200
        searched = regions([0, 0], [1, 1], axes[[0, 1]])
        query = regions([0, 0], [1, 1], axes[[0, 2]])  # One at distance 0, and one at √2.
        assert similarities(searched, [query], 1) == [pytest.approx((1 + np.exp(-1)) / 2)]

    def test_takes_the_lowest_degree_of_what_remains(self):
        edges = np.zeros((6, 6), bool)
        for first, second in [(0, 1), (0, 2), (0, 3), (1, 2), (2, 4), (3, 4)]:
            edges[first, second] = edges[second, first] = True
        assert list(independent_set(edges, None).items()) == [(5, []), (1, [0, 2]), (3, [4])]
        assert list(independent_set(edges, 2)) == [5, 1]

    def test_picks_from_the_clusters_in_turn(self, photos):
        selection = run(photos, "paper", tau=1)
        clusters = {photo.id: photo.cluster for photo in selection.photos}
        count = len(set(clusters.values()))
        assert count > 1
        assert len({clusters[pick] for pick in selection.picks[:count]}) == count

    def test_tau_sets_how_much_is_redundant(self, photos):
        counts = [len(run(photos, "paper", tau=tau).picks) for tau in (0.02, 0.25, 1)]
        assert counts[0] < counts[1] < counts[2] == len(photos)


class TestLandmarkGraph:
    def test_one_group_for_each_side_with_no_metadata(self, crowd):
        views = [
            photo_of(f"{side}{number}", render_view(bearing_deg + 4 * number, size=SIZE))
            for side, bearing_deg, count in (("east", 84, 4), ("west", 266, 3))
            for number in range(count)
        ]
        stranger = next(shot for shot in crowd.shots if shot.flaw).photo()
        # Rows of windows on opposite sides can reach the published five matches.
        settings = {"large_share": 0.5, "min_matches": 12}
        task = TaskSpec(method="landmark-graph", method_options=settings)
        selection = select([*views, stranger], task)
        assert [pick[:-1] for pick in selection.picks] == ["east", "west", "east"]
        assert outcomes(selection)[stranger.id] is Outcome.OFF_TOPIC

    def test_dominant_photos_then_the_least_similar_of_large_components(self):
        photos = [swatch(name) for name in "abcdefg"]
        photos[6] = replace(photos[6], decision=Decision.ACCEPT)
        components, scores = np.array([0, 0, 1, 1, 1, 2, 3]), np.array([1, 2, 5, 9, 3, 0, 0])
        choice = representatives(photos, components, scores, 0.4)
        assert choice.picks == ["d", "b", "g", "e"]
        assert {name: why.replaced_by for name, why in choice.left_out.items()} == {
            "a": "b",
            "c": "d",
            "f": None,
        }

    @pytest.mark.parametrize("seed", range(5))
    @pytest.mark.parametrize("true_pairs", [0, 25])
    def test_verification_finds_an_affine_map_among_outliers(self, seed, true_pairs):
        rng = np.random.default_rng(seed)
        here, there = rng.uniform(0, 500, (2, 150, 2)) @ [1, 1j]
        frames = np.exp(1j * rng.uniform(0, 6.3, (2, 150))) * rng.uniform(2, 6, (2, 150))
        turn, true = 0.8 * np.exp(0.5j), slice(true_pairs)
        there[true] = turn * (here[true] + 0.08 * here[true].real) + 40
        frames[1, true] = turn * frames[0, true]
        pairs = np.tile(np.arange(150), (2, 1))
        found = verified_matches(regions(here, frames[0]), regions(there, frames[1]), pairs)
        assert found == true_pairs


class TestPtree:
    @pytest.mark.parametrize(
        "change", [{"distance_m": 120}, {"hours": 30}, {"turn_deg": 60}, {"colour": "red"}]
    )
    def test_each_layer_splits(self, change):
        selection = run([swatch("a"), swatch("b", hours=1), swatch("c", **change)], "ptree")
        assert sorted(selection.picks) == ["a", "c"]
        assert outcomes(selection)["b"] is Outcome.REDUNDANT

    def test_a_budget_is_spread_over_places_first(self):
        north = [swatch(colour, colour=colour) for colour in ("red", "blue", "green")]
        assert "south" in run([*north, swatch("south", 180)], "ptree", budget=2).picks


class TestAspect:
    def test_covers_the_bearings_and_stops(self):
        ring = [swatch(f"{bearing}{copy}", bearing) for bearing in (0, 120, 240) for copy in "ab"]
        selection = run([*ring, swatch("away", 60, turn_deg=180)], "aspect", budget=8)
        assert sorted(pick[:-1] for pick in selection.picks) == ["0", "120", "240"]
        assert outcomes(selection)["away"] is Outcome.OFF_TOPIC

    def test_arcs_overlap_across_north(self):
        near_north = [swatch("355", 355), swatch("5", 5)]
        assert "180" in run([*near_north, swatch("180", 180)], "aspect", budget=2).picks


class TestPhotonet:
    @pytest.mark.parametrize(("place_weight", "second"), [(1, "far"), (0, "red")])
    def test_takes_the_farthest_next(self, place_weight, second):
        usual = [swatch(str(number)) for number in range(3)]
        odd = [swatch("far", 180), swatch("red", colour="red")]
        selection = run([*usual, *odd], "photonet", place_weight=place_weight)
        assert len(selection.picks) == 2
        assert second in selection.picks


def test_another_seed_gives_another_draw(photos):
    assert run(photos, "random", 5, seed=1).picks != run(photos, "random", 5, seed=2).picks
