"""What is really in each photo of a crowd, and how a list of picks scores against that."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Self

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


@dataclass(frozen=True, slots=True)
class Truth:
    facts: Mapping[str, Fact]  # By the photo's path within its folder.

    @classmethod
    def read(cls, path: Path) -> Self:
        """Raises `TruthError`."""
        try:
            values = json.loads(path.read_bytes())
            seen_from = _scene(path.parent / values["scene"]) if "scene" in values else {}
            facts = {name: _fact(name, each, seen_from) for name, each in values["photos"].items()}
        except (ValueError, RecursionError) as error:
            raise TruthError(f"is not JSON: {error}") from error
        except (KeyError, TypeError, AttributeError) as error:
            example = '{"photos": {"a.jpg": {"view": "front", "flaw": null}}}'
            raise TruthError(f"must describe each photo, like {example}") from error
        if all(each.flaw for each in facts.values()):
            raise TruthError("has no photo without a flaw")
        return cls(facts)

    def check_knows(self, names: Iterable[str]) -> None:
        if unknown := [name for name in names if self._fact_of(name) is None]:
            others = f" or {len(unknown) - 1:,} more" if len(unknown) > 1 else ""
            raise TruthError(f"says nothing of {unknown[0]}{others}")

    def score(self, picks: Sequence[str], at: int) -> Score:
        self.check_knows(picks)
        sound = [each for each in self.facts.values() if not each.flaw]
        picked = [fact for name in picks[:at] if (fact := self._fact_of(name))]
        good = [each for each in picked if not each.flaw]
        seen = frozenset[Label]().union(*(each.sees for each in good))
        precision = len(good) / max(at, 1)
        recall = len({each.cluster for each in good}) / len({each.cluster for each in sound})
        return Score(
            at=at,
            coverage=len(seen) / max(_seen_greedily(sound, at), 1),
            junk=len(picked) - len(good),
            repeats=len(good) - len({each.view for each in good}),
            precision=precision,
            cluster_recall=recall,
            f1=2 * precision * recall / (precision + recall) if good else 0,
        )

    def _fact_of(self, name: str) -> Fact | None:
        """Another program may name its picks with their folder, on any system."""
        bare = PurePosixPath(name.replace("\\", "/")).name
        return self.facts.get(name) or self.facts.get(bare)


def read_picks(path: Path) -> list[str]:
    """Best first: a name on each line, a JSON list, or a result with `selected`."""
    try:
        text = path.read_text(encoding="utf-8-sig").strip()
        found = json.loads(text) if text.startswith(("[", "{")) else text.splitlines()
        names = found["selected"] if isinstance(found, dict) else found
        return [name.strip() for name in names if name.strip()]
    except UnicodeDecodeError as error:
        raise TruthError("is not UTF-8 text; save it as UTF-8") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise TruthError('must hold a file name on each line, or {"selected": [...]}') from error


def _fact(name: str, values: Mapping[str, Any], seen_from: Mapping[str, Any]) -> Fact:
    view = values.get("view", values.get("cluster", name))
    cluster, sees = values.get("cluster", view), values.get("sees", seen_from.get(view, [view]))
    hash(cluster)  # A list here would fail only after the methods had run.
    return Fact(view, cluster, frozenset(sees), values.get("flaw") or None)


def _scene(folder: Path) -> dict[str, Any]:
    """What each view sees, when many crowds are made from one scene."""
    views = json.loads((folder / "scene.json").read_bytes())["views"]
    return {view["file"]: view["sees"] for view in views}


def _seen_greedily(sound: Sequence[Fact], count: int) -> int:
    views, seen = list(dict.fromkeys(each.sees for each in sound)), frozenset[Label]()
    for _ in range(min(count, len(views))):
        seen |= max(views, key=lambda sees: len(sees - seen))
    return len(seen)
