"""What is really in each photo of a crowd, and how a list of picks scores against that."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush

Label = str | int


class TruthError(ValueError):
    """A truth or a list of picks that cannot be scored."""


@dataclass(frozen=True, slots=True)
class Fact:
    view: Label  # Two photos of one view repeat each other.
    cluster: Label  # The aspect of the subject that it shows, for cluster recall.
    sees: frozenset[Label]  # Pieces of the subject, in any unit.
    flaw: str | None  # Why it is junk.


@dataclass(frozen=True, slots=True)
class Score:
    """Of the first `at` picks. Picks that are missing count against it, as in MediaEval."""

    at: int
    coverage: float  # Of what a greedy chooser that knows the truth would see. It can pass 1.
    junk: int
    repeats: int
    precision: float
    cluster_recall: float
    f1: float


@dataclass(frozen=True)
class Truth:
    facts: Mapping[str, Fact]  # By the photo's path within its folder.

    def check_knows(self, names: Iterable[str]) -> None:
        if unknown := [name for name in names if name not in self.facts]:
            others = f" or {len(unknown) - 1:,} more" if len(unknown) > 1 else ""
            raise TruthError(f"it says nothing of {unknown[0]}{others}")

    def score(self, picks: Sequence[str], at: int) -> Score:
        self.check_knows(picks)
        sound = [each for each in self.facts.values() if not each.flaw]
        picked = [self.facts[name] for name in picks[:at]]
        good = [each for each in picked if not each.flaw]
        seen = frozenset[Label]().union(*(each.sees for each in good))
        precision = len(good) / max(at, 1)
        recall = len({each.cluster for each in good}) / len({each.cluster for each in sound})
        return Score(
            at=at,
            coverage=len(seen) / max(1, *self._seen_greedily[: at + 1]),
            junk=len(picked) - len(good),
            repeats=len(good) - len({each.view for each in good}),
            precision=precision,
            cluster_recall=recall,
            f1=2 * precision * recall / (precision + recall) if good else 0,
        )

    @cached_property
    def _seen_greedily(self) -> list[int]:
        """How many pieces the greedy chooser sees with 0, 1, 2… photos, until none adds any."""
        views = list(dict.fromkeys(each.sees for each in self.facts.values() if not each.flaw))
        # A view's gain only falls, so one that still has its listed gain is the best.
        queue = sorted((-len(sees), at) for at, sees in enumerate(views))
        seen, counts = set[Label](), [0]
        while queue:
            listed, at = heappop(queue)
            gain = len(views[at] - seen)
            if gain == -listed:
                seen |= views[at]
                counts.append(len(seen))
            elif gain:
                heappush(queue, (-gain, at))
        return counts
