"""Photos' features: the latest in memory, the rest in a cache, and extracted when in neither."""

import threading
from collections import OrderedDict
from functools import lru_cache
from hashlib import blake2b

from PIL.Image import Image

from selection.imaging import UnreadablePhoto, decode
from selection.metadata import refusals
from selection.photos import Cache, Photo
from selection.threads import suit_libraries_to_small_jobs
from selection.visual.features import LONG_SIDE_PX, Features, extract
from selection.visual.store import seal, unseal

IN_MEMORY = 2000  # About 150 MB.


class FeatureStore:
    def __init__(self, cache: Cache | None, folder: str) -> None:
        self._cache, self._folder = cache, folder
        self._held: OrderedDict[str, Features] = OrderedDict()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._held)

    def get(self, photo: Photo, image: Image | None = None) -> Features:
        with self._lock:
            if held := self._held.get(photo.sha256):
                self._held.move_to_end(photo.sha256)
                return held
        payload = (
            None if self._cache is None else unseal(self._cache.get(self._entry(photo.sha256)))
        )
        features = Features.from_bytes(payload) if payload else self._extract(photo, image)
        with self._lock:
            self._held[photo.sha256] = features
            if self._cache is not None and len(self._held) > IN_MEMORY:
                self._held.popitem(last=False)
        return features

    def drop(self, sha256: str) -> None:
        with self._lock:
            self._held.pop(sha256, None)
        if self._cache is not None:
            self._cache.delete(self._entry(sha256))

    def _extract(self, photo: Photo, image: Image | None) -> Features:
        suit_libraries_to_small_jobs()
        features = extract(image or decoded(photo), key_of(photo.sha256))
        if self._cache is not None:
            self._cache.put(self._entry(photo.sha256), seal(features.to_bytes()))
        return features

    def _entry(self, sha256: str) -> str:
        return f"{self._folder}/{sha256[:2]}/{sha256}"


@lru_cache(maxsize=2**16)
def key_of(sha256: str) -> int:
    return int.from_bytes(blake2b(sha256.encode(), digest_size=8).digest())


def decoded(photo: Photo) -> Image:
    try:
        file = photo.open()
    except (FileNotFoundError, PermissionError) as error:
        # Any other failure is the storage's and not the photo's, so it stops the run.
        raise UnreadablePhoto(refusals.CANNOT_OPEN) from error
    with file:
        return decode(file, LONG_SIDE_PX)
