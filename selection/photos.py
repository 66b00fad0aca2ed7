"""What the engine is given: photos that it can open, and somewhere to keep its work."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import IO, Protocol

from selection.records import PhotoRecord


class Decision(StrEnum):
    """A requester's override, which every run obeys."""

    PIN = "pin"  # Always selected, whatever the checks say.
    EXCLUDE = "exclude"  # Never selected, and covers nothing.
    ACCEPT = "accept"  # Waives the task's terms. Its picture is still judged.
    CONFIRM = "confirm"  # Competes as a verified photo, whatever the checks say.


@dataclass(frozen=True, slots=True)
class Photo:
    """`id` is unique within a run. `sha256` is of the bytes that `open` gives.

    `waivers` and `is_confirmed` are narrower than a `decision`: the first overrules the named
    findings of Stage I, and the second only the checks of the picture.
    """

    id: str
    sha256: str
    record: PhotoRecord
    open: Callable[[], IO[bytes]]
    decision: Decision | None = None
    is_reference: bool = False
    sender: str | None = None  # Two people who agree count for more than one.
    waivers: Mapping[str, float | None] = field(default_factory=dict, hash=False, kw_only=True)
    is_confirmed: bool = field(default=False, kw_only=True)


class Cache(Protocol):
    """Bytes by key, safe to lose. A key holds only letters, digits, `-`, `.` and `/`."""

    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, value: bytes) -> None: ...

    def delete(self, key: str) -> None: ...
