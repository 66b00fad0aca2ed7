"""Each signature's nearest others. Exact, yet a few new photos cost only their own comparisons."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from selection.visual.keypoints import Floats

BLOCK_ROWS = 512

# A photo's position, one neighbour's position, and the product of their signatures.
NEIGHBOUR = np.dtype([("row", np.intp), ("other", np.intp), ("score", np.float32)])


@dataclass(frozen=True, slots=True)
class _Answer:
    names: Sequence[Hashable]
    among: NDArray[np.intp]
    found: NDArray[np.void]


class NeighbourSearch:
    """Remembers its last answer, and works out only what has changed since."""

    def __init__(
        self, wanted: int, earlier_only: bool, map_blocks: Callable[..., Any] = map
    ) -> None:
        """`map_blocks` may spread the blocks of rows over threads."""
        self._wanted, self._earlier_only, self._map = wanted, earlier_only, map_blocks
        self._last = _Answer((), np.empty(0, np.intp), np.empty(0, NEIGHBOUR))

    def find(
        self, names: Sequence[Hashable], signatures: Floats, among: NDArray[np.intp]
    ) -> NDArray[np.void]:
        """Rows of `NEIGHBOUR`, by row and then best first; a tie goes to the earlier photo.

        `names` identify the signatures, and keep their order from call to call.
        """
        last = self._last
        positions = {name: at for at, name in enumerate(names)}
        moved_to = np.array([positions.get(name, -1) for name in last.names], np.intp)
        known = last.found.copy()
        known["row"], known["other"] = moved_to[known["row"]], moved_to[known["other"]]
        bereft = known["row"][~np.isin(known["other"], among)]
        settled = np.setdiff1d(moved_to, [-1, *bereft])
        found = np.concatenate(
            [
                known[np.isin(known["row"], settled)],
                *self._search(signatures, settled, np.setdiff1d(among, moved_to[last.among])),
                *self._search(signatures, np.setdiff1d(np.arange(len(names)), settled), among),
            ]
        )
        found = found[np.lexsort((found["other"], -found["score"], found["row"]))]
        ranks = np.arange(len(found)) - np.searchsorted(found["row"], found["row"])
        found = found[ranks < self._wanted]
        self._last = _Answer(names, among, found)
        return found

    def _search(
        self, signatures: Floats, rows: NDArray[np.intp], among: NDArray[np.intp]
    ) -> list[NDArray[np.void]]:
        candidates = signatures[among]

        def search_block(block: NDArray[np.intp]) -> list[NDArray[np.void]]:
            others = among[among < block[-1]] if self._earlier_only else among
            scores = signatures[block] @ candidates[: len(others)].T
            barred = np.greater_equal if self._earlier_only else np.equal
            np.putmask(scores, barred(others, block[:, None]), -np.inf)
            found = []
            for _ in range(min(self._wanted, len(others))):
                best = np.arange(len(block)), scores.argmax(1)
                nearest = np.empty(len(block), NEIGHBOUR)
                nearest["row"], nearest["other"] = block, others[best[1]]
                nearest["score"] = scores[best]
                found.append(nearest[np.isfinite(nearest["score"])])
                scores[best] = -np.inf
            return found

        blocks = [rows[start : start + BLOCK_ROWS] for start in range(0, len(rows), BLOCK_ROWS)]
        return [each for found in self._map(search_block, blocks) for each in found]
