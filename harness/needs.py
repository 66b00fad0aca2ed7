"""Programs that some tests need. Without one they skip by name, except in CI, where they fail."""

import os
import shutil
import sys
from pathlib import Path

import pytest


def program(*names: str) -> str:
    for name in names:
        if path := shutil.which(name) or shutil.which(name, path=Path(sys.executable).parent):
            return path
    if os.environ.get("CI"):
        pytest.fail(f"{names[0]} is not installed")
    pytest.skip(f"needs {names[0]}")
