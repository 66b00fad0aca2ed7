"""Runs a file's reader in a process of its own.

GDAL and calamine are native code. A small workbook with one cell in its far corner makes calamine
ask for gigabytes and abort, which must end that one reading and not the server.
"""

import json
import os
import resource
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from selection.tables.files import TableError

MAX_SECONDS = 60
MAX_MEMORY_BYTES = 2 * 2**30
MAX_ANSWER_BYTES = 100 * 2**20
_TOO_MUCH = "The file holds too much to read. Save only the list, as a file of its own"


def run(
    module: str,
    files: Mapping[str, bytes],
    if_damaged: str,
    environment: Mapping[str, str] | None = None,
    **arguments: object,
) -> Any:
    """What `module` passes to `serve`, from a folder that holds only `files`."""
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-m", module],
                input=json.dumps({"folder": folder, **arguments}).encode(),
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1", **(environment or {})},
                capture_output=True,
                timeout=MAX_SECONDS,
                check=True,
            )
        except subprocess.TimeoutExpired:
            raise TableError(_TOO_MUCH) from None
        except subprocess.CalledProcessError as error:
            is_too_much = b"memory" in error.stderr.lower()
            raise TableError(_TOO_MUCH if is_too_much else if_damaged) from error
    answer = json.loads(done.stdout)
    if "problem" in answer:
        raise TableError(answer["problem"])
    return answer["result"]


def serve(read: Callable[..., object]) -> None:
    """The reader's side of `run`. `read` takes the folder and the arguments."""
    if sys.platform == "linux":  # macOS does not keep to this limit, and may refuse it.
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    arguments = json.load(sys.stdin)
    try:
        result = read(Path(arguments.pop("folder")), **arguments)
        answer = json.dumps({"result": result})
        if len(answer) > MAX_ANSWER_BYTES:
            raise TableError(_TOO_MUCH)
    except TableError as error:
        answer = json.dumps({"problem": str(error)})
    sys.stdout.write(answer)
