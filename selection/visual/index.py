"""One task's features, looks and matches, each worked out once."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np
from PIL.Image import Image

from selection.arrays import Floats, Indices, Keys, Rows
from selection.cache import VERSION
from selection.imaging import UnreadablePhoto
from selection.memo import Memo
from selection.photos import Cache, Photo
from selection.progress import Progress, counted, no_progress
from selection.threads import Threads
from selection.visual.feature_store import FeatureStore, key_of
from selection.visual.features import SUMMARY, Features
from selection.visual.look import LOOK, look_at
from selection.visual.matching import PAIR, correspond, measure
from selection.visual.neighbours import NeighbourSearches
from selection.visual.store import Table

PAIRS_PER_JOB = 16


class VisualIndex:
    """Threads may share an index, and processes a cache.

    Give each task a cache or key prefix of its own: a cold index reads all of a cache's matches.
    """

    def __init__(self, cache: Cache | None = None, *, threads: int | None = None) -> None:
        self.threads = Threads(threads)
        self.neighbours = NeighbourSearches(cache, f"{VERSION}/neighbours", self.threads.map)
        self.memos: dict[str, Memo] = defaultdict(Memo)  # One for each method.
        self._features = FeatureStore(cache, f"{VERSION}/features")
        self._summaries = Table(cache, f"{VERSION}/summaries", SUMMARY, rows_per_write=200)
        self._looks = Table(cache, f"{VERSION}/looks", LOOK, rows_per_write=100)
        self._pairs = Table(cache, f"{VERSION}/pairs", PAIR, rows_per_write=2000)
        self._lost: set[str] = set()  # Could not be read, so `load` tries them again.
        self._tables_lock = threading.RLock()

    @property
    def nbytes(self) -> int:
        """Roughly the memory held, counting what a run builds on each photo and pair."""
        for_photos = 75_000 * len(self._features) + 4000 * len(self._summaries)
        return for_photos + 2 * LOOK.itemsize * len(self._looks) + 800 * len(self._pairs)

    def features(self, photo: Photo, image: Image | None = None) -> Features:
        """Raises `UnreadablePhoto`. `image` saves decoding: it is `decode(file, LONG_SIDE_PX)`."""
        try:
            features = self._features.get(photo, image)
        except UnreadablePhoto:
            self._lost.add(photo.sha256)
            raise
        self._lost.discard(photo.sha256)
        return features

    def load(self, photos: Sequence[Photo], progress: Progress = no_progress) -> dict[str, str]:
        """Makes every photo ready for a run. Returns the cause for each id that cannot be read."""
        causes = {}

        def summarise(photo: Photo) -> bytes:
            try:
                return self.features(photo).summary.tobytes()
            except UnreadablePhoto as error:
                causes[photo.sha256] = str(error)
                return b""

        with self._tables_lock:
            lost = {at for at, each in enumerate(photos) if each.sha256 in self._lost}
            todo = [photos[at] for at in sorted(lost.union(self._summaries.missing(_keys(photos))))]
            self._summaries.add(
                counted(self.threads.map(summarise, todo), "Reading photos", len(todo), progress)
            )
        return {photo.id: causes[photo.sha256] for photo in photos if photo.sha256 in causes}

    def summaries(self, photos: Sequence[Photo]) -> Rows:
        """A row of `SUMMARY` for each photo. Raises `UnreadablePhoto`."""
        with self._tables_lock:
            keys = _keys(photos)
            missing = self._summaries.missing(keys)
            self._summaries.add(self.features(photos[at]).summary.tobytes() for at in missing)
            return self._summaries.get(keys)

    def looks(self, photos: Sequence[Photo], progress: Progress = no_progress) -> Rows:
        """A row of `LOOK` for each photo. Needs the model."""
        keys = _keys(photos)

        def look(at: int) -> bytes:
            return look_at(self.features(photos[at]).small, int(keys[at]))

        with self._tables_lock:
            todo = self._looks.missing(keys)
            self._looks.add(
                counted(self.threads.map(look, todo), "Looking at photos", len(todo), progress)
            )
            return self._looks.get(keys)

    def match(
        self, photos: Sequence[Photo], pairs: Indices, progress: Progress = no_progress
    ) -> Rows:
        """A row of `PAIR` for each of (n, 2) positions in `photos`, the lower hash first."""
        keys = _keys(photos)[pairs]

        def work(batch: list[list[int]]) -> list[bytes]:
            ends = ([self.features(photos[end]) for end in pair] for pair in batch)
            return [measure(first, second).tobytes() for first, second in ends]

        with self._tables_lock:
            todo = pairs[self._pairs.missing(keys)].tolist()
            jobs = [todo[at : at + PAIRS_PER_JOB] for at in range(0, len(todo), PAIRS_PER_JOB)]
            rows = chain.from_iterable(self.threads.map(work, jobs))
            self._pairs.add(counted(rows, "Matching photos", len(todo), progress))
            return self._pairs.get(keys)

    def correspondences(self, a: Photo, b: Photo) -> Floats:
        """Verified matches as (n, 4): x and y in `a`, then in `b`, as fractions of each image."""
        if a.sha256 > b.sha256:
            return self.correspondences(b, a)[:, [2, 3, 0, 1]]
        first, second = self.features(a), self.features(b)
        boxes = np.array([first.summary["box"], second.summary["box"]])
        fractions = correspond(first, second).fractions
        return np.asarray(boxes[:, :2].ravel() + fractions * boxes[:, 2:].ravel())

    def edges(self, photos: Sequence[Photo]) -> list[tuple[str, str, float, bool]]:
        """The verified edges known so far, as (id, id, strength from 0 to 1, is the same view)."""
        ids = {key_of(photo.sha256): photo.id for photo in photos}
        with self._tables_lock:
            rows = self._pairs.all()
        verified = rows[rows["strength"] > 0]
        columns = (verified[name].tolist() for name in ("key", "strength", "same_view"))
        return [
            (ids[a], ids[b], strength, same_view)
            for (a, b), strength, same_view in zip(*columns, strict=True)
            if a in ids and b in ids and a != b
        ]

    def forget(self, sha256: str) -> None:
        """Deletes all that came from the photo's pixels, here and in the cache."""
        with self._tables_lock:
            self.memos.clear()
            self.neighbours.clear()
            for table in (self._summaries, self._looks, self._pairs):
                table.drop(key_of(sha256))
            self._features.drop(sha256)


def _keys(photos: Sequence[Photo]) -> Keys:
    return np.array([key_of(photo.sha256) for photo in photos], np.uint64)
