"""kombu's filesystem transport, made safe against half-written messages.

A kombu transport is written by overriding `_put`, `_get` and the like, despite their underscores.
"""

import logging
import os
import time
import uuid
from functools import cached_property
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps, loads

logger = logging.getLogger(__name__)


class Channel(filesystem.Channel):
    # Without fanout, routing stays in memory and no control file can be left half-written.
    supports_fanout = False
    get_table: Any = virtual.Channel.get_table
    _delete = virtual.Channel._delete

    @cached_property
    def data_folder_in(self) -> Path:
        folder = Path(self.transport_options["folder"])
        folder.mkdir(exist_ok=True)
        return folder

    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        draft = self.data_folder_in / f"{time.time_ns()}_{uuid.uuid4()}.draft"
        try:
            draft.write_text(dumps(payload))
            draft.replace(draft.with_suffix(f".{queue}.msg"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> dict[str, Any]:
        folder = self.data_folder_in
        names = os.listdir(folder)  # noqa: PTH208 - polled often, and Path objects cost more
        for name in sorted(each for each in names if each.endswith(f".{queue}.msg")):
            try:
                text = (folder / name).read_bytes()
                (folder / name).unlink()  # Of two readers, only one gets past this.
                payload: dict[str, Any] = loads(text)
                payload["body"], payload["headers"]["task"], payload["properties"]["delivery_tag"]
            except FileNotFoundError:
                continue
            except (ValueError, LookupError, TypeError):
                logger.warning("Dropped the unreadable message %s", name)
                continue
            return payload
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
