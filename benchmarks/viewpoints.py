"""Stage II against scikit-learn's SpectralClustering, on simulated crowds.

python -m benchmarks.viewpoints [--photos 4000] [--seeds 200 201 202 204 205]
"""

import argparse
import io
import os
from hashlib import sha256
from time import perf_counter

import numpy as np
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from selection.photos import Photo
from selection.simulation import simulate_crowd
from selection.task import TaskSpec
from selection.viewpoints import (
    MAX_CLUSTERS,
    cluster_viewpoints,
    published_clusters,
    viewpoint_features,
)


def simulated_records(count: int, seed: int) -> tuple[list[Photo], TaskSpec]:
    """Photos with no pixels, from a crowd that leaves up to four sides empty."""
    rng = np.random.default_rng(seed)
    empty = rng.permutation(8)[: rng.integers(5)].tolist()
    crowd = simulate_crowd(count, seed, missing_sectors=empty)
    photos = [
        Photo(shot.name, sha256(str(shot.seed).encode()).hexdigest(), shot.record, io.BytesIO)
        for shot in crowd.shots
    ]
    return photos, crowd.task


def main() -> None:
    parser = argparse.ArgumentParser(description="Stage II against scikit-learn.")
    parser.add_argument("--photos", type=int, default=4000)
    parser.add_argument("--seeds", type=int, nargs="+", default=[200, 201, 202, 204, 205])
    args = parser.parse_args()

    print(f"Stage II on {args.photos:,} simulated photos, k = 2 to {MAX_CLUSTERS}\n")
    print("| Seed | Seconds | scikit-learn's | Faster by | k | scikit-learn's k | ARI |")
    print("|---|---|---|---|---|---|---|")
    for seed in args.seeds:
        photos, task = simulated_records(args.photos, seed)
        started = perf_counter()
        clusters = cluster_viewpoints(photos, task).clusters
        between = perf_counter()
        with threadpool_limits(os.cpu_count()):  # Stage II leaves BLAS with one thread.
            theirs, _ = published_clusters(viewpoint_features([p.record for p in photos], task))
        seconds, their_seconds = between - started, perf_counter() - between
        ours = [clusters[photo.id] for photo in photos]
        print(
            f"| {seed} | {seconds:.3f} | {their_seconds:.1f} | {their_seconds / seconds:.0f}× "
            f"| {len(set(ours))} | {len(set(theirs))} | {adjusted_rand_score(ours, theirs):.3f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
