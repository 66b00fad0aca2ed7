"""Loads what a selection will need, so that the time it reports holds no import."""

import gc
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from selection.methods import load_method
from selection.photos import Photo


def load_libraries(method: str, photos: Sequence[Photo]) -> None:
    gc.disable()  # Imports make much that lasts and no garbage, so collecting only slows them.
    try:
        from selection.visual import model

        with ThreadPoolExecutor(1) as thread:
            if method == "triselect":
                thread.submit(model.session)
            load_method(method)
            import_module("selection.viewpoints")
            if any(each.record.position for each in photos):
                import_module("sklearn.cluster")
    finally:
        gc.freeze()
        gc.enable()
