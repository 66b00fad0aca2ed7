"""How long work tells its caller how far it has come."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
Progress = Callable[[str, int, int], None]  # What is being done, how many are done, of how many.


def no_progress(label: str, done: int, total: int) -> None:
    """Reports to no one."""


def counted(items: Iterable[Item], label: str, total: int, progress: Progress) -> Iterator[Item]:
    """The items, with a report after each."""
    for done, item in enumerate(items, 1):
        progress(label, done, total)
        yield item
