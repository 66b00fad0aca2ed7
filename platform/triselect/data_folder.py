"""The folder that holds an embedded install: database, files, queue and secret key."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

DEFAULT_NAME = "triselect-data"


def data_folder() -> Path:
    folder = Path(os.environ.get("TRISELECT_DATA") or DEFAULT_NAME).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        # Linked into place, so that two processes starting at once end up with one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()
