"""The last result of one piece of work, for when the next run asks for the same."""

from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Memo:
    def __init__(self) -> None:
        self._last: tuple[object, Any] | None = None

    def get(self, inputs: object, work: Callable[[], Result]) -> Result:
        last = self._last
        if last is None or last[0] != inputs:
            last = self._last = inputs, work()
        result: Result = last[1]
        return result
