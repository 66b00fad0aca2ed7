"""One timed selection on a folder."""

import gc
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from time import perf_counter

from selection.methods.catalogue import load_method
from selection.photos import Photo
from selection.pipeline import select
from selection.progress import Progress
from selection.report.run import Run
from selection.task import DEFAULT_METHOD
from triselect.commands.selecting import outputs
from triselect.commands.selecting.request import Request


def run_request(
    request: Request, progress: Progress, *, is_cached: bool = True, copies_in: Path | None = None
) -> tuple[list[Photo], Run]:
    cache, started = request.cache() if is_cached else None, perf_counter()
    photos = request.load_photos(cache)
    if copies_in:
        photos = outputs.without_earlier_copies(photos, request.folder, copies_in)
    reading_s = perf_counter() - started
    _load_libraries(request.task.method, photos)
    started = perf_counter()
    selection = select(photos, request.task, cache=cache, progress=progress)
    return photos, Run(request.task, selection, reading_s + perf_counter() - started)


def _load_libraries(method: str, photos: Sequence[Photo]) -> None:
    """So that the time that a run reports holds no import."""
    gc.disable()  # Imports make much that lasts and no garbage, so collecting only slows them.
    try:
        from selection.visual import model

        with ThreadPoolExecutor(1) as thread:
            if method == DEFAULT_METHOD:
                thread.submit(model.session)
            load_method(method)
            import_module("selection.viewpoints")
            if any(each.record.position for each in photos):
                import_module("sklearn.cluster")
    finally:
        gc.freeze()
        gc.enable()
