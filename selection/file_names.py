"""File names that are safe on every system and in lists that split at spaces, as COLMAP's do."""

import ntpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import starmap

from selection.task import FORMAT_ALIASES

Wanted = tuple[str, str, str]  # An id, a stem and a suffix.

MAX_STEM_BYTES = 100
_DEVICE_NAME = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
COPY_SUFFIX = ".jpg"
_SUFFIXES: dict[str | None, str] = {"jpeg": ".jpg", "tiff": ".tif"}


def safe_stem(text: str, fallback: str) -> str:
    kept = re.sub(r"[^\w.-]", _mark_or_gap, unicodedata.normalize("NFC", text))
    short = re.sub("_+", "_", kept).encode()[:MAX_STEM_BYTES].decode(errors="ignore")
    stem = short.strip("._-") or fallback
    return f"_{stem}" if _DEVICE_NAME.match(stem) else stem


def _mark_or_gap(match: re.Match[str]) -> str:
    """Combining marks are kept, as many scripts write their vowels with them."""
    return match[0] if unicodedata.category(match[0])[0] == "M" else "_"


def photo_name(
    uploaded_name: str, photo_format: str | None, *, is_copied: bool = False
) -> tuple[str, str]:
    """Its name in `images/`: a stem, and a suffix that says what the file really is."""
    stem, suffix = ntpath.splitext(uploaded_name.replace("\\", "/").rpartition("/")[2])
    if FORMAT_ALIASES.get(suffix[1:].lower(), suffix[1:].lower()) != photo_format or not suffix:
        suffix = _SUFFIXES.get(photo_format, f".{photo_format or 'bin'}")
    return safe_stem(stem, "photo"), suffix + COPY_SUFFIX * is_copied


def jpeg_names(files: Mapping[str, str]) -> dict[str, str]:
    """For each id and its photo's name, a name of its own for a JPEG copy."""
    wanted = [(str(at), *photo_name(name, "jpeg")) for at, name in enumerate(files.values(), 1)]
    return dict(zip(files, distinct(wanted), strict=True))


def distinct(wanted: Iterable[Wanted]) -> Iterator[str]:
    """Joins each stem and suffix. Where names clash, every one of them gets its id added.

    If the first kept the plain name, that name could mean another photo in the next export.
    `wanted` is read more than once.
    """
    rounds: list[tuple[set[str], int]] = []

    def name_of(key: str, stem: str, suffix: str) -> str:
        name = stem + suffix
        for shared, digits in rounds:
            if name.casefold() in shared:
                name = f"{stem}-{key[-digits:]}{suffix}"
        return name

    # A name with an id in it may be taken too.
    for digits in (8, 36, 36):
        uses = Counter(name_of(*each).casefold() for each in wanted)
        if uses.total() == len(uses):
            break
        rounds.append(({name for name, count in uses.items() if count > 1}, digits))
    return starmap(name_of, wanted)
