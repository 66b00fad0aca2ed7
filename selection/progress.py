"""How long work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # What is being done, how many are done, of how many.


def no_progress(label: str, done: int, total: int) -> None:
    """Reports to no one."""
