"""Stage II (equations 3 to 5): spectral clustering of where photos stand and which way they look.

The `paper` method fits scikit-learn's `SpectralClustering` for each k. The others solve one small
eigenproblem for every k, which gives nearly the same clusters hundreds of times as fast.
scikit-learn takes half a second to import, so photos with no position go without it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from selection import geo
from selection.arrays import Floats, Indices
from selection.photos import Photo
from selection.records import PhotoRecord
from selection.results import Viewpoints
from selection.sectors import TYPICAL_GPS_ERROR_M, heading_of
from selection.task import TaskSpec
from selection.threads import suit_libraries_to_small_jobs

Clustering = tuple[Indices, dict[int, float]]  # Labels at the best k, and each k's silhouette.

MAX_CLUSTERS = 12
KERNEL_SIGMA = 0.5**0.5  # In equation 4. Features have unit spread, so one value serves all tasks.
LEAST_SPREAD_M = 3 * TYPICAL_GPS_ERROR_M  # A floor on σx and σy, or GPS noise would be stretched.
ONE_SPOT_SPREAD = 0.62  # GPS and compass noise alone spread the features by about 0.55.
MAX_AS_PUBLISHED = 500  # The `paper` method refuses more, and a fit for each k would take minutes.
MAX_LANDMARKS = 256  # The eigenproblem is cubic, and more than this gains little.
LANDMARK_SAMPLE = 4096
SILHOUETTE_SAMPLE = 1000  # Its cost is quadratic, and more would settle only near ties.
RESTARTS = 3
BLOCK_ROWS = 512  # Small enough to stay in the processor's cache.


@dataclass(frozen=True, slots=True)
class _Landmarks:
    """Groups of nearly equal viewpoints: (m, 4) means, with each group's size."""

    means: Floats
    sizes: Floats
    groups: Indices  # For each photo.


def cluster_viewpoints(photos: Sequence[Photo], task: TaskSpec) -> Viewpoints:
    """Cluster the photos that have a position. Clusters are numbered clockwise from north."""
    placed = [photo for photo in photos if photo.record.position is not None]
    if not placed:
        return Viewpoints()
    suit_libraries_to_small_jobs()
    readings = _readings([photo.record for photo in placed])
    # In order of content, so that names and arrival cannot matter; copies go by their readings.
    hashes = np.array([photo.sha256 for photo in placed], "S16")
    order = np.lexsort((*readings.T, hashes))
    features = _features(readings[order], task)
    as_published = task.method == "paper" and len(features) <= MAX_AS_PUBLISHED
    if task.station or len(features) < 3 or np.sqrt(features.var(axis=0).sum()) < ONE_SPOT_SPREAD:
        return Viewpoints(dict.fromkeys((photo.id for photo in placed), 0))
    labels, silhouette = (published_clusters if as_published else spectral_clusters)(features)
    numbers = np.empty_like(labels)
    numbers[order] = _clockwise(labels, features)
    ids = (photo.id for photo in placed)
    return Viewpoints(dict(zip(ids, numbers.tolist(), strict=True)), silhouette)


def viewpoint_features(records: Sequence[PhotoRecord], task: TaskSpec) -> Floats:
    """Equation 3, as (n, 4): scaled metres east and north of the target, then cos θ and sin θ."""
    return _features(_readings(records), task)


def _readings(records: Sequence[PhotoRecord]) -> Floats:
    """(n, 3) latitude, longitude and heading, which is NaN when unknown."""
    rows = ((record.lat, record.lon, heading_of(record)) for record in records)
    return np.fromiter(rows, np.dtype((np.float64, 3)), len(records))


def _features(readings: Floats, task: TaskSpec) -> Floats:
    points, headings = readings[:, :2], np.radians(readings[:, 2])
    offsets: Floats = geo.east_north(task.target or geo.centre(points), points)
    # With no compass θ is the bearing to the target, which fades out where GPS cannot give one.
    distances = np.maximum(np.hypot(*offsets.T), LEAST_SPREAD_M)
    towards_target = -offsets[:, ::-1] / distances[:, None]
    compass = np.column_stack([np.cos(headings), np.sin(headings)])
    offsets = _pull_in_strays(offsets)
    spread = np.maximum(offsets.std(axis=0), LEAST_SPREAD_M)
    return np.hstack([offsets / spread, np.where(np.isnan(compass), towards_target, compass)])


def published_clusters(features: Floats) -> Clustering:
    from sklearn.cluster import SpectralClustering

    gamma, distances = 0.5 / KERNEL_SIGMA**2, cdist(features, features)
    labels = {
        k: SpectralClustering(k, gamma=gamma, random_state=0).fit_predict(features)
        for k in _cluster_counts(features)
    }
    silhouette = {k: _silhouette(distances, each) for k, each in labels.items()}
    return labels[max(silhouette, key=silhouette.__getitem__)], silhouette


def spectral_clusters(features: Floats) -> Clustering:
    """Past `MAX_LANDMARKS` photos, the eigenproblem is solved for groups of nearly equal ones."""
    from sklearn.cluster import KMeans

    marks = _landmarks(features[:LANDMARK_SAMPLE])
    values, vectors = _embed(_affinity(cdist(marks.means, marks.means, "sqeuclidean")), marks.sizes)
    distances = cdist(features[:SILHOUETTE_SAMPLE], features[:SILHOUETTE_SAMPLE])
    is_exact = len(features) <= MAX_LANDMARKS
    # The extension below divides by the eigenvalues.
    counts = [k for k in _cluster_counts(features[:LANDMARK_SAMPLE]) if k <= len(values)]
    fits = {
        k: KMeans(k, n_init=RESTARTS, random_state=0).fit(vectors[:, :k], None, marks.sizes)
        for k in counts
        if is_exact or values[k - 1] > 1e-6
    }
    if not fits:
        return np.zeros(len(features), np.intp), {}
    sampled = marks.groups[:SILHOUETTE_SAMPLE]
    silhouette = {k: _silhouette(distances, fit.labels_[sampled]) for k, fit in fits.items()}
    k = max(silhouette, key=silhouette.__getitem__)
    if is_exact:
        return fits[k].labels_, silhouette

    # Nyström's extension: a photo's embedding is one step of the random walk from the landmarks'.
    blocks = []
    for start in range(0, len(features), BLOCK_ROWS):
        squared = cdist(features[start : start + BLOCK_ROWS], marks.means, "sqeuclidean")
        step = _affinity(squared - squared.min(axis=1, keepdims=True)) * marks.sizes
        blocks.append(step @ (vectors[:, :k] / values[:k]) / step.sum(axis=1, keepdims=True))
    return fits[k].predict(np.vstack(blocks)), silhouette


def _cluster_counts(features: Floats) -> range:
    return range(2, min(MAX_CLUSTERS, len(features) - 1, len(np.unique(features, axis=0))) + 1)


def _pull_in_strays(offsets: Floats) -> Floats:
    """One fix in another town would otherwise set σ, and squeeze the crowd into one point."""
    middle = np.median(offsets, axis=0)
    reach = np.hypot(*(offsets - middle).T)
    limit = 2 * max(float(np.quantile(reach, 0.9, method="lower")), 2 * LEAST_SPREAD_M)
    pulled: Floats = middle + (offsets - middle) * (limit / np.maximum(reach, limit))[:, None]
    return pulled


def _affinity(squared_distances: Floats) -> Floats:
    """Equation 4."""
    return np.asarray(np.exp(squared_distances / (-2 * KERNEL_SIGMA**2)))


def _landmarks(features: Floats) -> _Landmarks:
    """Farthest-first, so that a small group keeps a landmark of its own."""
    groups = np.arange(len(features))
    if len(features) > MAX_LANDMARKS:
        columns = np.ascontiguousarray(features.T)
        gaps = np.full(len(features), np.inf)
        for number in range(MAX_LANDMARKS):
            squared = np.square(columns - columns[:, gaps.argmax(), None]).sum(axis=0)
            groups[squared < gaps] = number
            np.minimum(gaps, squared, out=gaps)
            if not gaps.any():
                break
    sizes = np.bincount(groups).astype(np.float64)
    means = np.column_stack([np.bincount(groups, column) for column in features.T]) / sizes[:, None]
    return _Landmarks(means, sizes, groups)


def _embed(affinity: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """The random walk's leading eigenvalues and (m, k) eigenvectors, found once for every k."""
    # A photo is not its own neighbour, but for a trace that keeps a lone one's degree above zero.
    np.fill_diagonal(affinity, 1 - 1 / sizes + 1e-9)
    degrees = affinity @ sizes
    scale = np.sqrt(sizes / degrees)
    values, vectors = np.linalg.eigh(affinity * scale * scale[:, None])
    leading = values.argsort(kind="stable")[::-1][:MAX_CLUSTERS]
    return values[leading], vectors[:, leading] / np.sqrt(sizes * degrees)[:, None]


def _silhouette(distances: Floats, labels: Indices) -> float:
    """Equation 5."""
    from sklearn.metrics import silhouette_score

    is_split = labels.min() < labels.max()
    return float(silhouette_score(distances, labels, metric="precomputed")) if is_split else 0.0


def _clockwise(labels: Indices, features: Floats) -> Indices:
    _, labels = np.unique(labels, return_inverse=True)
    east, north = (np.bincount(labels, column) for column in features.T[:2])
    # Counting starts at north-north-west, so that a crowd due north is not first or last by luck.
    bearings_deg = (np.degrees(np.arctan2(east, north)) + 22.5) % 360
    return bearings_deg.argsort(kind="stable").argsort()[labels]
