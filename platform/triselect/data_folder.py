"""The folder that holds an embedded install: database, files, queue and secret key."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

# Every command that runs or touches a site imports this module first.
if sys.platform == "win32":
    raise click.ClickException(
        "Tri-Select's server runs on Linux and macOS. On Windows, run it in WSL: "
        "https://learn.microsoft.com/windows/wsl/install"
    )

import fcntl

DEFAULT_NAME = "triselect-data"
DATABASE_NAME = "triselect.sqlite3"


def location() -> Path:
    return Path(os.environ.get("TRISELECT_DATA") or DEFAULT_NAME).expanduser().resolve()


def ensure() -> Path:
    folder = location()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key() -> str:
    with (ensure() / "secret-key").open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # Two processes that start at once must get one key.
        file.seek(0)
        if not (key := file.read().strip()):
            file.write(key := secrets.token_urlsafe(50))
    return key


@contextmanager
def sole_use() -> Iterator[None]:
    """A second server would migrate the database under the first, and void its admin link."""
    with (ensure() / "serve.lock").open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = f"Tri-Select is already serving {location()}. Stop it, or use other --data."
            raise click.ClickException(message) from None
        yield
