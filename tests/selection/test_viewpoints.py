import hashlib
import io
import random
from dataclasses import replace

import numpy as np
import pytest
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score, silhouette_score

from selection.geo import destination
from selection.photos import Photo
from selection.records import PhotoRecord
from selection.task import TaskSpec
from selection.viewpoints import cluster_viewpoints, spectral_clusters, viewpoint_features

TARGET = (34.246, 108.904)
TASK = TaskSpec(lat=TARGET[0], lon=TARGET[1])


def photo_at(name, position, heading_deg=None):
    lat, lon = position or (None, None)
    record = PhotoRecord(file=name, lat=lat, lon=lon, heading_deg=heading_deg)
    return Photo(name, hashlib.sha256(name.encode()).hexdigest(), record, io.BytesIO)


def groups_at(bearings, each=20, *, target=TARGET, compass=True, seed=0):
    rng = np.random.default_rng(seed)
    return [
        photo_at(
            f"{side}-{number}",
            destination(destination(target, bearing, 60), rng.uniform(0, 360), rng.rayleigh(5)),
            rng.normal(bearing + 180, 15) % 360 if compass else None,
        )
        for side, bearing in enumerate(bearings)
        for number in range(each)
    ]


def sides(photos):
    return {photo.id: int(photo.id.split("-")[0]) for photo in photos}


@pytest.mark.parametrize("each", [5, 30, 1500])
@pytest.mark.parametrize("compass", [True, False])
def test_finds_each_side_and_numbers_them_clockwise(each, compass):
    photos = groups_at([0, 90, 180, 270], each, compass=compass)
    found = cluster_viewpoints(photos, TASK)
    assert found.clusters == sides(photos)
    assert max(found.silhouette, key=found.silhouette.get) == 4


def test_without_a_target_uses_the_photos_centre():
    photos = groups_at([10, 130, 250])
    clusters = cluster_viewpoints(photos, TaskSpec()).clusters
    assert adjusted_rand_score(list(sides(photos).values()), [clusters[p.id] for p in photos]) == 1


def test_works_across_the_antimeridian():
    photos = groups_at([0, 120, 240], target=(-16.8, 180))
    assert cluster_viewpoints(photos, TaskSpec(lat=-16.8, lon=180)).clusters == sides(photos)


@pytest.mark.parametrize("each", [3, 100])
def test_names_and_order_do_not_matter(each):
    photos = groups_at(range(0, 360, 20), each)
    renamed = [replace(photo, id=photo.id[::-1]) for photo in photos]
    random.Random(1).shuffle(renamed)
    first, second = cluster_viewpoints(photos, TASK), cluster_viewpoints(renamed, TASK)
    assert first.clusters == {name[::-1]: cluster for name, cluster in second.clusters.items()}
    assert first.silhouette == second.silhouette


@pytest.mark.parametrize("task", [TASK, TaskSpec()])
def test_one_spot_is_one_cluster(task):
    assert set(cluster_viewpoints(groups_at([40], 60), task).clusters.values()) == {0}


@pytest.mark.parametrize("count", [0, 1, 2, 3, 500])
def test_photos_at_one_exact_point(count):
    photos = [photo_at(str(number), TARGET) for number in range(count)]
    assert cluster_viewpoints(photos, TASK).clusters == {photo.id: 0 for photo in photos}


@pytest.mark.parametrize("count", [3, 12, 400])
def test_two_exact_points_many_times_over(count):
    ends = [destination(TARGET, bearing, 50) for bearing in (0, 180)]
    photos = [photo_at(f"{n % 2}-{n}", ends[n % 2]) for n in range(count)]
    assert cluster_viewpoints(photos, TASK).clusters == sides(photos)


def test_photos_with_no_position_are_left_out():
    photos = groups_at([0, 180])
    assert cluster_viewpoints([*photos, photo_at("lost", None)], TASK).clusters == sides(photos)


def test_a_fix_in_another_town_does_not_merge_the_crowd():
    photos = groups_at([0, 90, 180, 270])
    stray = photo_at("stray", destination(TARGET, 45, 90_000))
    clusters = cluster_viewpoints([*photos, stray], TASK).clusters
    assert adjusted_rand_score(list(sides(photos).values()), [clusters[p.id] for p in photos]) == 1


@pytest.mark.parametrize("each", [20, 120])
def test_agrees_with_scikit_learn(each):
    photos = groups_at([0, 60, 150, 200, 290], each, seed=3)
    features = viewpoint_features([photo.record for photo in photos], TASK)
    labels, silhouette = spectral_clusters(features)
    k = len(set(labels))
    theirs = SpectralClustering(k, gamma=1, random_state=0).fit_predict(features)
    assert adjusted_rand_score(labels, theirs) > 0.95
    assert silhouette[k] == pytest.approx(silhouette_score(features, labels), abs=0.02)
