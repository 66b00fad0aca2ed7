"""File names that are safe on every system, and in a `geo.txt`, which splits at spaces."""

import ntpath
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from selection.task import FORMAT_ALIASES

MAX_STEM_BYTES = 100
_DEVICE_NAME = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_SUFFIXES = {"jpeg": ".jpg", "tiff": ".tif"}


def safe_stem(text: str, fallback: str) -> str:
    kept = re.sub(r"[^\w.-]", _mark_or_gap, unicodedata.normalize("NFC", text))
    short = re.sub("_+", "_", kept).encode()[:MAX_STEM_BYTES].decode(errors="ignore")
    stem = short.strip("._-") or fallback
    return f"_{stem}" if _DEVICE_NAME.match(stem) else stem


def _mark_or_gap(match: re.Match[str]) -> str:
    """Marks carry the vowels of many scripts."""
    return match[0] if unicodedata.category(match[0])[0] == "M" else "_"


def photo_name(uploaded_name: str, photo_format: str) -> tuple[str, str]:
    """A stem, and a suffix that says what the file really is."""
    stem, suffix = ntpath.splitext(re.split(r"[/\\]", uploaded_name)[-1])
    if FORMAT_ALIASES.get(suffix[1:].lower(), suffix[1:].lower()) != photo_format or not suffix:
        suffix = _SUFFIXES.get(photo_format, f".{photo_format or 'bin'}")
    return safe_stem(stem, "photo"), suffix


def distinct(wanted: Mapping[str, tuple[str, str]]) -> dict[str, str]:
    """Joins each stem and suffix. All who share a name get their id in it, whatever their order.

    So a name never stands for one photo in this export and for its namesake in the next.
    """
    names = {key: stem + suffix for key, (stem, suffix) in wanted.items()}
    for digits in (8, 36, 36):
        uses = Counter(name.casefold() for name in names.values())
        for key, (stem, suffix) in wanted.items():
            if uses[names[key].casefold()] > 1:
                names[key] = f"{stem}-{key[-digits:]}{suffix}"
    return names
