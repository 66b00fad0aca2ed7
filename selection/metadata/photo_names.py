"""Which photo a table or a list means by a name."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from selection.records import PhotoRecord


class NoSuchPhoto(ValueError):
    pass


class PhotoNames:
    """Finds a photo by its path, or by as much of the path's end as is given."""

    def __init__(self, records: Sequence[PhotoRecord]) -> None:
        self._paths = {record.file: index for index, record in enumerate(records)}
        self._endings: dict[tuple[str, ...], list[int]] = defaultdict(list)
        self._depths = [len(self._parts(record.file)) for record in records]
        for index, record in enumerate(records):
            *folders, name = self._parts(record.file)
            stems = [] if record.error else [PurePosixPath(name).stem]
            for last in {name, *stems}:
                for start in range(len(folders) + 1):
                    self._endings[*folders[start:], last].append(index)

    @staticmethod
    def _parts(path: str) -> tuple[str, ...]:
        return PurePosixPath(unicodedata.normalize("NFC", path).casefold().replace("\\", "/")).parts

    def find(self, path: str) -> int:
        """Its position among the records. Raises `ValueError` with the cause."""
        if not path:
            raise ValueError("the photo's name is missing")
        if path in self._paths:
            return self._paths[path]
        parts = self._parts(path)[-50:]
        for start in range(len(parts)):
            # Leading folders may be dropped only where the rest is a photo's whole path.
            found = self._endings.get(parts[start:], [])
            found = [
                each for each in found if not start or self._depths[each] == len(parts) - start
            ]
            if len(found) > 1:
                raise ValueError(
                    f"{len(found)} photos are named {path[:80]!r}; give the path in the folder"
                )
            if found:
                return found[0]
        raise NoSuchPhoto(f"the folder has no photo named {path[:80]!r}")
