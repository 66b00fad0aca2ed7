"""File names that are safe on every system, and in a `geo.txt`, which splits at spaces."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from pathlib import PureWindowsPath
from uuid import UUID

from selection.task import normalise_formats

MAX_STEM_BYTES = 100
_DEVICE_NAME = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_SUFFIXES = {"jpeg": ".jpg", "tiff": ".tif"}


def safe_stem(text: str, fallback: str) -> str:
    kept = "".join(
        # Marks carry the vowels of many scripts.
        each if each in ".-" or unicodedata.category(each)[0] in "LNM" else "_"
        for each in unicodedata.normalize("NFC", text)
    )
    short = re.sub("_+", "_", kept).encode()[:MAX_STEM_BYTES].decode(errors="ignore")
    stem = short.strip("._-") or fallback
    return f"_{stem}" if _DEVICE_NAME.match(stem) else stem


def photo_name(uploaded_name: str, photo_format: str) -> tuple[str, str]:
    """A stem, and a suffix that says what the file really is."""
    path = PureWindowsPath(uploaded_name)  # It splits at either kind of slash.
    is_true = path.suffix[1:].isalpha() and normalise_formats([path.suffix]) == (photo_format,)
    suffix = path.suffix if is_true else _SUFFIXES.get(photo_format, f".{photo_format or 'bin'}")
    return safe_stem(path.stem, "photo"), suffix


def distinct(wanted: Mapping[UUID, tuple[str, str]]) -> dict[UUID, str]:
    """Joins each stem and suffix. All who share a name get their id in it, whatever their order.

    So a name never stands for one photo in this export and for its namesake in the next.
    """
    names = {key: stem + suffix for key, (stem, suffix) in wanted.items()}
    for digits in (8, 32, 32):
        uses = Counter(name.casefold() for name in names.values())
        for key, (stem, suffix) in wanted.items():
            if uses[names[key].casefold()] > 1:
                names[key] = f"{stem}-{key.hex[-digits:]}{suffix}"
    return names
