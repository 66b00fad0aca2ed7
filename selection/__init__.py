"""The selection engine: photos and a task in, the few photos that cover the subject out.

>>> from selection import select_folder
>>> select_folder("photos", budget=8).selected  # doctest: +SKIP
"""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from selection.photos import Cache
from selection.results import Selection
from selection.task import TaskSpec

__all__ = ["Selection", "TaskSpec", "select_folder"]


def select_folder(
    folder: str | PathLike[str],
    task: TaskSpec | None = None,
    *,
    cache: Cache | None = None,
    **settings: Any,
) -> Selection:
    """Runs all three stages. `settings` are fields of a task, and override those of `task`."""
    # Imported here so that reading a task does not load OpenCV.
    from selection.folder import load_folder
    from selection.metadata.zones import task_zone
    from selection.pipeline import select

    task = replace(task or TaskSpec(), **settings)
    return select(load_folder(Path(folder), zone=task_zone(task), cache=cache), task, cache=cache)
