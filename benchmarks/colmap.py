"""COLMAP by itself: every photo of a folder, matched with every other."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

import pycolmap


def largest_model(
    folder: Path, extraction: Mapping[str, object] = {}, mapping: Mapping[str, object] = {}
) -> pycolmap.Reconstruction:
    pycolmap.logging.minloglevel = 2
    with tempfile.TemporaryDirectory() as scratch:
        database = Path(scratch, "features.db")
        pycolmap.extract_features(database, folder, extraction_options=dict(extraction))
        pycolmap.match_exhaustive(database)
        models = pycolmap.incremental_mapping(database, folder, scratch, dict(mapping)).values()
    return max(models, key=lambda each: each.num_reg_images(), default=pycolmap.Reconstruction())
