"""Finds the task that each row of a list stands for, so that importing again adds nothing."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from selection.geo import bearing_and_distance, east_north
from tasks_app.models import Task
from tasks_app.services.targets.lists import Target

SAME_PLACE_DECIMALS = 5  # About a metre.
# Farther apart than this, two places with one title may well be two schools.
CORRECTION_M = 200

Place = Task | Target


def match(targets: Sequence[Target], tasks: Sequence[Task]) -> dict[int, Task]:
    """Tasks by their target's index. An id decides; without one, the title and the position do."""
    pairing = _Pairing(targets, tasks)
    pairing.join(lambda each: each.reference or None)
    pairing.join(lambda each: (_title(each), _spot(each)))
    pairing.join(_spot, must_be_alone=True)
    # When most rows are known, this is the same list again, and any move in it is a correction.
    is_same_list = len(pairing.found) * 2 >= len(targets)
    pairing.join(_title, must_be_alone=True, within_m=None if is_same_list else CORRECTION_M)
    if is_same_list:
        pairing.join_nameless()
    return pairing.found


def position_title(place: Place) -> str:
    """What a task is called when its row gives nothing but a position."""
    return f"{place.lat:.5f}, {place.lon:.5f}"


def same_but_for_zeros(first: str, second: str) -> bool:
    """A spreadsheet that opens and saves a list turns 007 into 7."""
    return first.isdigit() and second.isdigit() and first.lstrip("0") == second.lstrip("0")


class _Pairing:
    def __init__(self, targets: Sequence[Target], tasks: Sequence[Task]) -> None:
        self.found: dict[int, Task] = {}
        self._targets = dict(enumerate(targets))
        self._tasks = {task.pk: task for task in tasks}

    def join(
        self,
        key: Callable[[Place], Hashable],
        *,
        must_be_alone: bool = False,
        within_m: float | None = None,
    ) -> None:
        """Pairs the targets and tasks that are still free and share a key."""
        rows: dict[Hashable, list[int]] = defaultdict(list)
        tasks: dict[Hashable, list[Task]] = defaultdict(list)
        for at, target in self._targets.items():
            rows[key(target)].append(at)
        for task in self._tasks.values():
            tasks[key(task)].append(task)
        for shared in rows.keys() & tasks.keys() - {None}:
            if must_be_alone and len(rows[shared]) + len(tasks[shared]) > 2:
                continue
            for at, task in zip(rows[shared], tasks[shared], strict=False):
                if _may_be(self._targets[at], task, within_m):
                    self._pair(at, task)

    def join_nameless(self) -> None:
        """Pairs the rest of a list of bare positions: one number was mended, or it moved a bit."""
        self._targets = {
            at: each for at, each in self._targets.items() if not (each.title or each.reference)
        }
        self._tasks = {
            key: each for key, each in self._tasks.items() if each.title == position_title(each)
        }
        self._join_nearest()
        self.join(lambda each: _spot(each)[0], must_be_alone=True)
        self.join(lambda each: _spot(each)[1], must_be_alone=True)
        self.join(lambda each: frozenset(map(abs, _spot(each))), must_be_alone=True)

    def _join_nearest(self) -> None:
        """Each must be the other's nearest."""
        from scipy.spatial import KDTree  # Slow to load, and seldom needed.

        rows, tasks = list(self._targets.items()), list(self._tasks.values())
        if not (rows and tasks):
            return
        origin = _spot(tasks[0])
        row_points = east_north(origin, [_spot(target) for _, target in rows])
        task_points = east_north(origin, [_spot(task) for task in tasks])
        nearest_tasks = KDTree(task_points).query(row_points)[1]
        nearest_rows = KDTree(row_points).query(task_points)[1]
        for index, (at, target) in enumerate(rows):
            task = tasks[nearest_tasks[index]]
            if nearest_rows[nearest_tasks[index]] == index and _may_be(target, task, CORRECTION_M):
                self._pair(at, task)

    def _pair(self, at: int, task: Task) -> None:
        self.found[at] = task
        del self._targets[at], self._tasks[task.pk]


def _may_be(target: Target, task: Task, within_m: float | None) -> bool:
    ids = (target.reference, task.reference)
    if all(ids) and ids[0] != ids[1] and not same_but_for_zeros(*ids):
        return False
    if within_m is None:
        return True
    return bearing_and_distance((target.lat, target.lon), (task.lat, task.lon))[1] <= within_m


def _title(place: Place) -> str | None:
    return " ".join(place.title.casefold().split()) or None


def _spot(place: Place) -> tuple[float, float]:
    return round(place.lat, SAME_PLACE_DECIMALS), round(place.lon, SAME_PLACE_DECIMALS)
