"""The default method: an independent set of the match graph, by greatest gain."""

import numpy as np

from selection.methods import Choice, LeftOut, Pool
from selection.photos import Decision
from selection.results import Outcome


def choose(pool: Pool) -> Choice:
    photos, count = pool.photos, len(pool.photos)
    summaries = pool.index.summaries(photos)
    looks = summaries["thumbnail"].reshape(count, -1).astype(np.float32)
    looks -= looks.mean(1, keepdims=True)
    looks /= np.linalg.norm(looks, axis=1, keepdims=True) + 1
    nearest = np.argsort(-looks @ looks.T, axis=1)[:, :12]
    pairs = np.unique(np.sort([(a, b) for a in range(count) for b in nearest[a]], axis=1), axis=0)
    rows = pool.index.match(photos, pairs, pool.progress)
    seen = np.zeros((count, count))
    seen[pairs[:, 0], pairs[:, 1]] = seen[pairs[:, 1], pairs[:, 0]] = rows["strength"]
    np.fill_diagonal(seen, 1)
    linked = (seen > 0).sum(1) > 2
    usable = (linked | (linked.mean() < 0.5)) & np.array(
        [p.id not in pool.doubtful for p in photos]
    )
    weight = usable / seen.sum(1)
    picks = [at for at, photo in enumerate(photos) if photo.decision is Decision.PIN]
    curve = []
    while True:
        covered = seen[picks].max(0, initial=0)
        gain = np.maximum(seen - covered, 0) @ weight * usable * (covered < 0.3)
        if gain.max() <= 0:
            break
        picks.append(int(gain.argmax()))
        curve.append(float(seen[picks].max(0) @ weight / weight.sum()))
    picks = picks[: pool.task.budget]
    left_out = {}
    for at, photo in enumerate(photos):
        if not usable[at]:
            left_out[photo.id] = LeftOut(Outcome.OFF_TOPIC, "Matches no other photo")
        elif seen[at, picks].max() >= 0.3:
            twin = photos[picks[seen[at, picks].argmax()]]
            reason = f"Nearly the same view as {twin.record.file}"
            left_out[photo.id] = LeftOut(Outcome.REDUNDANT, reason, twin.id)
    return Choice([photos[at].id for at in picks], left_out, budget_curve=curve)
