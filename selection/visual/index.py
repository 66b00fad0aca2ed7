"""Features, looks and matches, worked out once, held in memory and backed by a cache."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache as once
from functools import lru_cache, partial
from hashlib import blake2b
from typing import Any, TypeVar

import cv2
import numpy as np
from PIL.Image import Image

from selection.arrays import Floats, Indices, Rows
from selection.imaging import UnreadablePhoto, decode
from selection.metadata import refusals
from selection.photos import Cache, Photo
from selection.progress import Progress, no_progress
from selection.threads import keep_blas_to_one_thread, keep_freed_memory
from selection.visual.features import LONG_SIDE_PX, SUMMARY, Features, extract
from selection.visual.look import LOOK, look_at
from selection.visual.matching import PAIR, correspond, measure
from selection.visual.neighbours import NeighbourSearches
from selection.visual.store import Ledger, seal, unseal

VERSION = "v3"  # Changes with anything that alters a stored row.
FEATURES_IN_MEMORY = 2000  # About 150 MB; the rest are read back from the cache when needed.
PAIRS_PER_JOB = 16
PAIRS_WORTH_A_READ = 200  # With this many to do, first see whether another process did them.

Item = TypeVar("Item")
Result = TypeVar("Result")


class VisualIndex:
    """One task's features and matches. Threads may share an index, and processes a cache.

    Give each task a cache or key prefix of its own: a cold index reads all of a cache's matches.
    """

    def __init__(self, cache: Cache | None = None, *, threads: int | None = None) -> None:
        self._cache = cache
        self._threads = threads or _usable_cores()
        self._summary_ledger = Ledger(cache, f"{VERSION}/summaries", SUMMARY)
        self._pair_ledger = Ledger(cache, f"{VERSION}/pairs", PAIR)
        self._look_ledger = Ledger(cache, f"{VERSION}/looks", LOOK)
        self._features: OrderedDict[str, Features] = OrderedDict()
        self._summaries: dict[int, bytes] = {}
        self._looks: dict[int, bytes] = {}
        self._pairs: dict[tuple[int, int], bytes] = {}
        self._memo: tuple[object, Any] | None = None
        on_threads = partial(_on_threads, self._threads)
        self.neighbours = NeighbourSearches(cache, f"{VERSION}/neighbours", on_threads)
        self._features_lock = threading.Lock()
        self._tables_lock = threading.RLock()

    @property
    def nbytes(self) -> int:
        """Roughly the memory held, counting what a run builds on each photo and pair."""
        for_photos = 75_000 * len(self._features) + 4000 * len(self._summaries)
        return for_photos + 2 * LOOK.itemsize * len(self._looks) + 800 * len(self._pairs)

    def add(self, photo: Photo, image: Image | None = None) -> None:
        """Extracts and stores the photo's features if absent. Raises `UnreadablePhoto`.

        `image` saves decoding twice, and must be `decode(file, LONG_SIDE_PX)`.
        """
        self.features(photo, image)

    def features(self, photo: Photo, image: Image | None = None) -> Features:
        with self._features_lock:
            if held := self._features.get(photo.sha256):
                self._features.move_to_end(photo.sha256)
                return held
        try:
            features = self._stored_features(photo.sha256) or self._extract(photo, image)
        except UnreadablePhoto:
            # Its file and its features are both gone, so the next `load` must find that out.
            self._summaries.pop(_key(photo), None)
            raise
        with self._features_lock:
            self._features[photo.sha256] = features
            if self._cache is not None and len(self._features) > FEATURES_IN_MEMORY:
                self._features.popitem(last=False)
        return features

    def load(self, photos: Sequence[Photo], progress: Progress = no_progress) -> dict[str, str]:
        """Makes every photo ready for a run. Returns the cause for each id that cannot be read."""

        def summarise(photo: Photo) -> bytes | str:
            try:
                return self.features(photo).summary.tobytes()
            except UnreadablePhoto as error:
                return str(error)

        with self._tables_lock:
            if not self._summaries:
                self._summaries = _by_key(self._summary_ledger.read())
            missing = {each.sha256: each for each in photos if _key(each) not in self._summaries}
            todo, causes, fresh = list(missing.values()), {}, []
            for done, result in enumerate(_on_threads(self._threads, summarise, todo)):
                if isinstance(result, str):
                    causes[todo[done].sha256] = result
                else:
                    self._summaries[_key(todo[done])] = result
                    fresh.append(result)
                progress("Reading photos", done + 1, len(todo))
            self._summary_ledger.append(np.frombuffer(b"".join(fresh), SUMMARY), 200)
        return {photo.id: causes[photo.sha256] for photo in photos if photo.sha256 in causes}

    def summaries(self, photos: Sequence[Photo]) -> Rows:
        """A row of `SUMMARY` for each photo."""
        rows = (
            self._summaries.get(_key(photo)) or self.features(photo).summary.tobytes()
            for photo in photos
        )
        return np.frombuffer(b"".join(rows), SUMMARY)

    def looks(self, photos: Sequence[Photo], progress: Progress = no_progress) -> Rows:
        """A row of `LOOK` for each photo. Needs the model."""

        def look(photo: Photo) -> bytes:
            return look_at(self.features(photo).small, _key(photo))

        with self._tables_lock:
            if not self._looks:
                self._looks = _by_key(self._look_ledger.read())
            todo = list(
                {_key(each): each for each in photos if _key(each) not in self._looks}.values()
            )
            fresh = []
            for row in _on_threads(self._threads, look, todo):
                fresh.append(row)
                progress("Looking at photos", len(fresh), len(todo))
            rows = np.frombuffer(b"".join(fresh), LOOK)
            self._looks |= _by_key(rows)
            self._look_ledger.append(rows, 100)
            return np.frombuffer(b"".join(self._looks[_key(each)] for each in photos), LOOK)

    def match(
        self, photos: Sequence[Photo], pairs: Indices, progress: Progress = no_progress
    ) -> Rows:
        """A row of `PAIR` for each of (n, 2) positions in `photos`, the lower hash first."""
        keys = np.array([_key(photo) for photo in photos], np.uint64)
        names = list(zip(*keys[pairs].T.tolist(), strict=True))

        with self._tables_lock:
            missing = [row for row, name in enumerate(names) if name not in self._pairs]
            if not self._pairs or len(missing) > PAIRS_WORTH_A_READ:
                self._hold_pairs(self._pair_ledger.read())
            todo = pairs[[row for row in missing if names[row] not in self._pairs]].tolist()
            if todo:
                fresh = self.measure_pairs(photos, todo, progress)
                self._hold_pairs(fresh)
                self._pair_ledger.append(fresh)
            return np.frombuffer(b"".join(map(self._pairs.__getitem__, names)), PAIR)

    def measure_pairs(
        self, photos: Sequence[Photo], pairs: list[list[int]], progress: Progress = no_progress
    ) -> Rows:
        """A row of `PAIR` for each pair, in any order. A subclass may share this work out."""

        def work(batch: list[list[int]]) -> Rows:
            rows = [measure(*(self.features(photos[end]) for end in pair)) for pair in batch]
            return np.array(rows, PAIR)

        jobs = [pairs[at : at + PAIRS_PER_JOB] for at in range(0, len(pairs), PAIRS_PER_JOB)]
        measured = [np.empty(0, PAIR)]
        for done, rows in enumerate(_on_threads(self._threads, work, jobs), 1):
            measured.append(rows)
            progress("Matching photos", min(done * PAIRS_PER_JOB, len(pairs)), len(pairs))
        return np.concatenate(measured)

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
        ids = {_key(photo): photo.id for photo in photos}
        with self._tables_lock:
            self._hold_pairs(self._pair_ledger.read())
            rows = np.frombuffer(b"".join(self._pairs.values()), PAIR)
        verified = rows[rows["strength"] > 0]
        columns = (verified[name].tolist() for name in ("keys", "strength", "same_view"))
        return [
            (ids[a], ids[b], strength, same_view)
            for (a, b), strength, same_view in zip(*columns, strict=True)
            if a in ids and b in ids and a != b
        ]

    def forget(self, sha256: str) -> None:
        """Deletes all that came from the photo's pixels, here and in the cache."""
        key = _key_of(sha256)
        with self._tables_lock, self._features_lock:
            self._features.pop(sha256, None)
            self._summaries.pop(key, None)
            self._pairs = {name: row for name, row in self._pairs.items() if key not in name}
            self._looks.pop(key, None)
            self._memo = None
            self.neighbours.clear()
            self._look_ledger.drop(lambda rows: rows["key"] == key)
            self._summary_ledger.drop(lambda rows: rows["key"] == key)
            self._pair_ledger.drop(lambda rows: (rows["keys"] == key).any(1))
            if self._cache is not None:
                self._cache.delete(_entry(sha256))

    def remember(self, inputs: object, work: Callable[[], Result]) -> Result:
        """The result of `work`, kept for as long as `inputs` stay equal."""
        memo = self._memo
        if memo is None or memo[0] != inputs:
            memo = self._memo = inputs, work()
        result: Result = memo[1]
        return result

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """`work` on each item, on this index's threads."""
        return list(_on_threads(self._threads, work, list(items)))

    def _hold_pairs(self, rows: Rows) -> None:
        names = zip(*rows["keys"].T.tolist(), strict=True)
        self._pairs.update(zip(names, _split(rows), strict=True))

    def _stored_features(self, sha256: str) -> Features | None:
        payload = None if self._cache is None else unseal(self._cache.get(_entry(sha256)))
        return Features.from_bytes(payload) if payload else None

    def _extract(self, photo: Photo, image: Image | None) -> Features:
        _suit_libraries_to_small_jobs()
        features = extract(image or _decoded(photo), _key(photo))
        if self._cache is not None:
            self._cache.put(_entry(photo.sha256), seal(features.to_bytes()))
        return features


def _on_threads(
    threads: int, work: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[Result]:
    _suit_libraries_to_small_jobs()
    if min(threads, len(items)) <= 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as executor:
        yield from executor.map(work, items)


def _decoded(photo: Photo) -> Image:
    try:
        file = photo.open()
    except (FileNotFoundError, PermissionError) as error:
        # Any other failure is the storage's and not the photo's, so it stops the run.
        raise UnreadablePhoto(refusals.CANNOT_OPEN) from error
    with file:
        return decode(file, LONG_SIDE_PX)


def _key(photo: Photo) -> int:
    return _key_of(photo.sha256)


@lru_cache(maxsize=2**16)
def _key_of(sha256: str) -> int:
    return int.from_bytes(blake2b(sha256.encode(), digest_size=8).digest())


def _entry(sha256: str) -> str:
    return f"{VERSION}/features/{sha256[:2]}/{sha256}"


def _by_key(rows: Rows) -> dict[int, bytes]:
    return dict(zip(rows["key"].tolist(), _split(rows), strict=True))


def _split(rows: Rows) -> list[bytes]:
    split: list[bytes] = rows.view(f"V{rows.itemsize}").tolist()
    return split


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)  # More threads than this only queue for the interpreter.


@once
def _suit_libraries_to_small_jobs() -> None:
    """The work is many small jobs, which OpenCV's and BLAS's own threads only slow down."""
    cv2.setNumThreads(1)
    keep_blas_to_one_thread()
    keep_freed_memory()
