"""Stage II (equations 3 to 5): spectral clustering of where photos stand and which way they look.

Written on NumPy alone: importing scikit-learn takes longer than most whole selections.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from selection import geo
from selection.photos import Photo
from selection.records import PhotoRecord
from selection.results import Viewpoints
from selection.sectors import TYPICAL_GPS_ERROR_M, heading_of
from selection.task import TaskSpec
from selection.threads import keep_blas_to_one_thread

Floats = NDArray[np.float64]
Labels = NDArray[np.intp]

MAX_CLUSTERS = 12
KERNEL_SIGMA = 0.5**0.5  # In equation 4. Features have unit spread, so one value serves all tasks.
LEAST_SPREAD_M = 3 * TYPICAL_GPS_ERROR_M  # A floor on σx and σy, or GPS noise would be stretched.
ONE_SPOT_SPREAD = 0.62  # GPS and compass noise alone spread the features by about 0.55.
MAX_LANDMARKS = 256  # The eigenproblem is cubic, and more than this gains little.
LANDMARK_SAMPLE = 4096
RESTARTS, SEED_TRIALS = 10, 4
MAX_ITERATIONS = 30
BLOCK_ROWS = 512  # Small enough to stay in the processor's cache.


@dataclass(frozen=True, slots=True)
class _Landmarks:
    """Groups of nearly equal viewpoints: (m, 4) means, with each group's size and variance."""

    means: Floats
    sizes: Floats
    variances: Floats


def cluster_viewpoints(photos: Sequence[Photo], task: TaskSpec) -> Viewpoints:
    """Cluster the photos that have a position. Clusters are numbered clockwise from north."""
    placed = [photo for photo in photos if photo.record.position is not None]
    if not placed:
        return Viewpoints()
    keep_blas_to_one_thread()
    readings = _readings([photo.record for photo in placed])
    # In order of content, so that names and arrival cannot matter; copies go by their readings.
    hashes = np.array([photo.sha256 for photo in placed], "S16")
    order = np.lexsort((*readings.T, hashes))
    features = _features(readings[order], task)
    labels, silhouette = spectral_clusters(features)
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
    offsets = geo.east_north(task.target or geo.centre(points), points)
    # With no compass θ is the bearing to the target, which fades out where GPS cannot give one.
    distances = np.maximum(np.hypot(*offsets.T), LEAST_SPREAD_M)
    towards_target = -offsets[:, ::-1] / distances[:, None]
    compass = np.column_stack([np.cos(headings), np.sin(headings)])
    offsets = _pull_in_strays(offsets)
    spread = np.maximum(offsets.std(axis=0), LEAST_SPREAD_M)
    return np.hstack([offsets / spread, np.where(np.isnan(compass), towards_target, compass)])


def spectral_clusters(features: Floats) -> tuple[Labels, dict[int, float]]:
    """Labels at the k with the best silhouette, and the silhouette of every k tried."""
    one_cluster = np.zeros(len(features), dtype=np.intp)
    if len(features) < 3 or np.sqrt(features.var(axis=0).sum()) < ONE_SPOT_SPREAD:
        return one_cluster, {}
    marks = _landmarks(features[:LANDMARK_SAMPLE])
    squared = _squared_distances(marks.means, marks.means)
    values, vectors = _embed(_affinity(squared), marks.sizes)
    distances = np.sqrt(squared + marks.variances + marks.variances[:, None])
    rng = np.random.default_rng(0)
    centres, silhouette = {}, {}
    is_exact = len(features) <= MAX_LANDMARKS
    # The extension below divides by the eigenvalues.
    most = min(len(values), len(features) - 1) if is_exact else int((values > 1e-6).sum())
    for k in range(2, most + 1):
        centres[k] = _kmeans(vectors[:, :k], marks.sizes, k, rng)
        labels = _nearest(vectors[:, :k], centres[k])
        silhouette[k] = _silhouette(distances, marks.sizes, labels)
    if not silhouette:
        return one_cluster, {}
    k = max(silhouette, key=silhouette.__getitem__)
    if is_exact:
        return _nearest(vectors[:, :k], centres[k]), silhouette

    # Nyström's extension: a photo's embedding is one step of the random walk from the landmarks'.
    blocks = []
    for start in range(0, len(features), BLOCK_ROWS):
        squared = _squared_distances(features[start : start + BLOCK_ROWS], marks.means)
        step = _affinity(squared - squared.min(axis=1, keepdims=True)) * marks.sizes
        embedded = step @ (vectors[:, :k] / values[:k]) / step.sum(axis=1, keepdims=True)
        blocks.append(_nearest(embedded, centres[k]))
    return np.concatenate(blocks), silhouette


def _pull_in_strays(offsets: Floats) -> Floats:
    """One fix in another town would otherwise set σ, and squeeze the crowd into one point."""
    middle = np.median(offsets, axis=0)
    reach = np.hypot(*(offsets - middle).T)
    limit = 2 * max(float(np.quantile(reach, 0.9, method="lower")), 2 * LEAST_SPREAD_M)
    pulled: Floats = middle + (offsets - middle) * (limit / np.maximum(reach, limit))[:, None]
    return pulled


def _squared_distances(rows: Floats, columns: Floats) -> Floats:
    squared: Floats = rows @ (-2 * columns.T)
    squared += np.square(rows).sum(axis=1)[:, None]
    squared += np.square(columns).sum(axis=1)
    return np.maximum(squared, 0, out=squared)


def _nearest(points: Floats, centres: Floats) -> Labels:
    labels: Labels = (np.square(centres).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
    return labels


def _affinity(squared_distances: Floats) -> Floats:
    """Equation 4."""
    return np.exp(squared_distances / (-2 * KERNEL_SIGMA**2))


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
    variances = np.bincount(groups, np.square(features - means[groups]).sum(axis=1)) / sizes
    return _Landmarks(means, sizes, variances)


def _embed(affinity: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """The random walk's leading eigenvalues and (m, k) eigenvectors, found once for every k."""
    # A photo is not its own neighbour, but for a trace that keeps a lone one's degree above zero.
    np.fill_diagonal(affinity, 1 - 1 / sizes + 1e-9)
    degrees = affinity @ sizes
    scale = np.sqrt(sizes / degrees)
    values, vectors = np.linalg.eigh(affinity * scale * scale[:, None])
    leading = values.argsort(kind="stable")[::-1][:MAX_CLUSTERS]
    return values[leading], vectors[:, leading] / np.sqrt(sizes * degrees)[:, None]


def _kmeans(points: Floats, weights: Floats, k: int, rng: np.random.Generator) -> Floats:
    """The (k, d) centres of the best of several greedy k-means++ runs, all stepped at once."""
    between = _squared_distances(points, points)
    gaps = np.full((RESTARTS, len(points)), between.max())
    seeds = []
    runs = np.arange(RESTARTS)
    for draws in rng.random((k, RESTARTS, SEED_TRIALS, 1)):
        odds = np.cumsum(gaps * weights, axis=1)[:, None]
        trials = (odds < draws * odds[..., -1:]).sum(axis=2)
        tried = np.minimum(gaps[:, None], between[trials])
        kept = (tried @ weights).argmin(axis=1)
        seeds.append(trials[runs, kept])
        gaps = tried[runs, kept]
    centres = points[np.transpose(seeds)]
    labels = np.zeros(0)
    for _ in range(MAX_ITERATIONS):
        costs = np.square(centres).sum(axis=2)[:, None] - 2 * points @ centres.transpose(0, 2, 1)
        labels, before = costs.argmin(axis=2), labels
        if np.array_equal(labels, before):
            break
        members = (labels[:, None] == np.arange(k)[:, None]) * weights
        totals = members.sum(axis=2, keepdims=True)
        centres = np.where(totals > 0, members @ points / np.maximum(totals, 1), centres)
    best: Floats = centres[(costs.min(axis=2) @ weights).argmin()]
    return best


def _silhouette(distances: Floats, sizes: Floats, labels: Labels) -> float:
    """Equation 5, with each landmark standing for all of its photos."""
    members = labels[:, None] == np.unique(labels)
    if members.shape[1] < 2:
        return 0.0
    counts = sizes @ members
    totals = distances @ (members * sizes[:, None])
    others = members @ counts - 1
    within = (totals[members] - distances.diagonal()) / np.maximum(others, 1)
    nearest = np.where(members, np.inf, totals / counts).min(axis=1)
    scores = (nearest - within) / np.maximum(np.maximum(nearest, within), 1e-12)
    return float(np.average(scores * (others > 0), weights=sizes))


def _clockwise(labels: Labels, features: Floats) -> Labels:
    _, labels = np.unique(labels, return_inverse=True)
    east, north = (np.bincount(labels, column) for column in features.T[:2])
    # Counting starts at north-north-west, so that a crowd due north is not first or last by luck.
    bearings_deg = (np.degrees(np.arctan2(east, north)) + 22.5) % 360
    return bearings_deg.argsort(kind="stable").argsort()[labels]
