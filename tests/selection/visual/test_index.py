"""The visual index: matching, the cache behind it, and what a new photo costs."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from selection.cache import FolderCache
from selection.methods import Pool
from selection.methods.triselect.evidence import gather
from selection.pipeline import admitted, run_prefilter
from selection.results import Outcome, Viewpoints
from selection.visual import VisualIndex, feature_store
from selection.visual import index as index_module
from selection.visual.neighbours import NeighbourSearches
from tests.support.engine_photos import building, crowd, photo, ring, run, stranger, task_at

BEARINGS = range(130, 191, 10)


@pytest.fixture
def work(monkeypatch):
    """The name of each costly function, once for each call."""
    calls = []

    def count(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args: calls.append(name) or real(*args))

    count(feature_store, "extract")
    count(index_module, "measure")
    return calls


def entries(folder):
    return [each for each in folder.rglob("*") if each.is_file()]


def test_correspondences_follow_a_quarter_turn():
    upright, turned = photo("a", building(160)), photo("b", building(160).rotate(90, expand=True))
    index = VisualIndex()
    x, y, turned_x, turned_y = index.correspondences(upright, turned).T
    assert len(x) > 200
    assert np.allclose([turned_x, turned_y], [y, 1 - x], atol=0.01)
    assert np.array_equal(index.correspondences(turned, upright)[:, 2], x)
    assert index.correspondences(upright, photo("c", stranger(1))).shape == (0, 4)


def test_a_new_worker_repeats_no_work_and_reads_no_features(tmp_path, work):
    photos = ring(BEARINGS)
    first = run(photos, task_at(), VisualIndex(FolderCache(tmp_path)))
    for entry in entries(tmp_path):
        if "features" in entry.parts:
            entry.unlink()
    work.clear()
    assert run(photos, task_at(), VisualIndex(FolderCache(tmp_path))).photos == first.photos
    assert work == []


def test_a_new_photo_costs_its_features_and_a_few_pairs_and_a_new_budget_nothing(work):
    simulated, photos = crowd()
    index = VisualIndex()
    run(photos, simulated.task, index)
    work.clear()
    run(photos, replace(simulated.task, budget=3), index)
    assert work == []
    more = [*photos, *ring([77], taken_at=simulated.task.starts_at)]
    grown = run(more, simulated.task, index)
    assert work.count("extract") == 1
    assert 0 < work.count("measure") < 40
    assert grown.photos == run(more, simulated.task, VisualIndex()).photos


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[::-1]]
)
def test_damaged_entries_are_worked_out_again(tmp_path, damage):
    photos = ring(BEARINGS)
    first = run(photos, task_at(), VisualIndex(FolderCache(tmp_path)))
    for entry in entries(tmp_path):
        entry.write_bytes(damage(entry.read_bytes()))
    assert run(photos, task_at(), VisualIndex(FolderCache(tmp_path))).photos == first.photos


def test_a_photo_whose_file_and_features_are_both_lost_does_not_stop_the_rest(tmp_path):
    photos = ring(BEARINGS)
    run(photos, task_at(), VisualIndex(FolderCache(tmp_path)))
    next(tmp_path.rglob(photos[0].sha256)).unlink()
    photos[0] = replace(photos[0], open=lambda: (tmp_path / "gone").open("rb"))
    selection = run([*photos, *ring([123])], task_at(), VisualIndex(FolderCache(tmp_path)))
    assert selection.photos[0].outcome is Outcome.UNREADABLE
    assert "view-123" in selection.picks


def test_a_cache_that_cannot_be_written_is_no_fault(tmp_path):
    (tmp_path / "file").touch()
    assert run(ring(BEARINGS), task_at(), VisualIndex(FolderCache(tmp_path / "file"))).picks


def test_forgetting_leaves_nothing_and_another_worker_does_not_bring_it_back(tmp_path):
    withdrawn, *others = ring(BEARINGS)
    worker = VisualIndex(FolderCache(tmp_path))
    run([withdrawn, *others], task_at(), worker)
    key = worker.features(withdrawn).summary["key"].tobytes()
    assert any(key in entry.read_bytes() for entry in entries(tmp_path))
    VisualIndex(FolderCache(tmp_path)).forget(withdrawn.sha256)
    run([*others, *ring([200])], task_at(), worker)
    assert not any(key in entry.read_bytes() for entry in entries(tmp_path))


def test_edges_come_from_the_cache_alone(tmp_path, work):
    photos = [*ring([150, 160]), photo("copy", building(160), 160), photo("odd", stranger(1), 0)]
    run(photos, task_at(), VisualIndex(FolderCache(tmp_path)))
    work.clear()
    edges = VisualIndex(FolderCache(tmp_path)).edges(photos)
    assert work == []
    assert {end for edge in edges for end in edge[:2]} == {"view-150", "view-160", "copy"}
    assert [{a, b} for a, b, _, same_view in edges if same_view] == [{"view-160", "copy"}]
    assert all(0 < strength <= 1 for _, _, strength, _ in edges)


def test_threads_share_an_index(tmp_path):
    photos, index = ring(BEARINGS), VisualIndex(FolderCache(tmp_path))
    sizes = [4, 7, 5, 7]
    with ThreadPoolExecutor(4) as threads:
        shared = list(threads.map(lambda n: run(photos[:n], task_at(), index).picks, sizes))
    assert shared == [run(photos[:n], task_at()).picks for n in sizes]


@pytest.mark.parametrize("earlier_only", [False, True])
def test_the_neighbour_search_equals_brute_force_as_photos_come_and_go(earlier_only):
    rng = np.random.default_rng(0)
    signatures = rng.integers(-2, 3, (40, 4)).astype(np.float32)
    present, search = np.ones(40, bool), NeighbourSearches(None, "")
    for step in range(60):
        present ^= rng.random(40) < (0.05 if step % 9 else 0.7)
        names = np.flatnonzero(present)
        among = np.flatnonzero((names % 3 > 0) | (step % 5 == 0))
        scores = signatures[names] @ signatures[names].T
        expected = []
        for row in range(len(names)):
            others = among[among < row if earlier_only else among != row]
            expected += [
                (row, other) for other in sorted(others, key=lambda o: -scores[row, o])[:3]
            ]
        found = search.find("a", 3, names, signatures[names], among, earlier_only=earlier_only)
        assert found[["row", "other"]].tolist() == expected


def test_gains_kept_up_to_date_equal_the_value_that_a_view_adds():
    simulated, photos = crowd()
    index, rng = VisualIndex(), np.random.default_rng(0)
    photos = admitted(photos, run_prefilter(photos, simulated.task))
    evidence = gather(Pool(photos, simulated.task, Viewpoints(), index))
    cover = evidence.cover.copy()
    for view in rng.choice(np.flatnonzero(evidence.merit), 60).tolist():
        if view in cover.views:
            cover.remove(view)
        else:
            expected = cover.value + cover.gains[view]
            cover.add(view)
            assert cover.value == pytest.approx(expected, abs=1e-4)
