"""Each vector's nearest others. Exact, yet a few new photos cost only their own comparisons."""

from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from typing import NamedTuple

import numpy as np

from selection.arrays import Floats, Indices, Keys, Rows
from selection.photos import Cache
from selection.visual.store import seal, unseal

BLOCK_ROWS = 512
COMPARISONS_WORTH_KEEPING = 1_000_000

# A photo's position, one neighbour's position, and the product of their vectors.
NEIGHBOUR = np.dtype([("row", np.int32), ("other", np.int32), ("score", np.float32)])

MapBlocks = Callable[[Callable[[Indices], Rows], Sequence[Indices]], Iterable[Rows]]


class _Answer(NamedTuple):
    names: Keys
    among: Indices
    found: Rows


_NO_ANSWER = _Answer(np.empty(0, np.uint64), np.empty(0, np.intp), np.empty(0, NEIGHBOUR))


class NeighbourSearches:
    """Each search remembers its last answer, and works out only what has changed since.

    Large answers go to the cache, so that a new process need not compare everything again.
    """

    def __init__(self, cache: Cache | None, entry: str, map_blocks: MapBlocks = map) -> None:
        self._cache, self._entry, self._map = cache, entry, map_blocks
        self._answers: dict[str, _Answer] | None = None

    def find(
        self,
        search: str,
        wanted: int,
        names: Keys,
        vectors: Floats,
        among: Indices,
        *,
        earlier_only: bool = False,
    ) -> Rows:
        """Rows of `NEIGHBOUR`, by row and then best first; a tie goes to the earlier photo.

        `names` identify the vectors, and keep their order from call to call.
        """
        answers = self._answers = self._stored() if self._answers is None else self._answers
        search = f"{search}-{wanted}"
        last = answers.get(search, _NO_ANSWER)
        _, before, now = np.intersect1d(last.names, names, return_indices=True)
        moved_to = np.full(len(last.names), -1)
        moved_to[before] = now
        known = last.found.copy()
        known["row"], known["other"] = moved_to[known["row"]], moved_to[known["other"]]
        lost_a_neighbour = known["row"][~np.isin(known["other"], among)]
        settled = np.setdiff1d(now, lost_a_neighbour)
        unsettled = np.setdiff1d(np.arange(len(names)), settled)
        newcomers = np.setdiff1d(among, moved_to[last.among])
        found = np.concatenate(
            [
                known[np.isin(known["row"], settled)],
                *self._search(vectors, settled, newcomers, wanted, earlier_only),
                *self._search(vectors, unsettled, among, wanted, earlier_only),
            ]
        )
        found = found[np.lexsort((found["other"], -found["score"], found["row"]))]
        ranks = np.arange(len(found)) - np.searchsorted(found["row"], found["row"])
        found = found[ranks < wanted]
        answers[search] = _Answer(names, among, found)
        if len(unsettled) * len(among) >= COMPARISONS_WORTH_KEEPING:
            self._store(answers)
        return found

    def clear(self) -> None:
        self._answers = None
        if self._cache is not None:
            self._cache.delete(self._entry)

    def _search(
        self, vectors: Floats, rows: Indices, among: Indices, wanted: int, earlier_only: bool
    ) -> Iterable[Rows]:
        if not len(rows) or not len(among):
            return []
        candidates = vectors[among].astype(np.float32)

        def search_block(block: Indices) -> Rows:
            others = among[among < block[-1]] if earlier_only else among
            scores = vectors[block].astype(np.float32) @ candidates[: len(others)].T
            barred = np.greater_equal if earlier_only else np.equal
            np.putmask(scores, barred(others, block[:, None]), -np.inf)
            found = np.empty((min(wanted, len(others)), len(block)), NEIGHBOUR)
            for nearest in found:
                best = np.arange(len(block)), scores.argmax(1)
                nearest["row"], nearest["other"] = block, others[best[1]]
                nearest["score"] = scores[best]
                scores[best] = -np.inf
            return np.asarray(found[np.isfinite(found["score"])])

        blocks = [rows[start : start + BLOCK_ROWS] for start in range(0, len(rows), BLOCK_ROWS)]
        return self._map(search_block, blocks)

    def _stored(self) -> dict[str, _Answer]:
        payload = None if self._cache is None else unseal(self._cache.get(self._entry))
        arrays = np.load(BytesIO(payload)) if payload else {}
        searches = {name.partition(".")[0] for name in arrays}
        return {
            search: _Answer(*(arrays[f"{search}.{part}"] for part in _Answer._fields))
            for search in searches
        }

    def _store(self, answers: dict[str, _Answer]) -> None:
        if self._cache is not None:
            file = BytesIO()
            arrays = {
                f"{search}.{part}": array
                for search, answer in list(answers.items())
                for part, array in answer._asdict().items()
            }
            np.savez(file, **arrays)
            self._cache.put(self._entry, seal(file.getvalue()))
