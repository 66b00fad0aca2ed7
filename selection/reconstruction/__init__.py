"""A sparse 3D model from a selection's picks. COLMAP solves it, and comes with the extra `model`.

`building` lays out a workspace and watches the process that runs `solving`; `placing` stands the
result upright and on the map.
"""

from dataclasses import dataclass
from importlib.util import find_spec

HOW_TO_INSTALL = (
    "Building a model needs the extra “model”. Where Tri-Select is installed, run: "
    "pip install pycolmap"
)
NO_MODEL = "No three picks overlap enough to make a model. Add photos a few steps apart."


class BuildError(Exception):
    """Its text tells a person why there is no model."""


@dataclass(frozen=True, slots=True)
class Limits:
    minutes: float = 30
    memory_mb: int = 4000
    threads: int = -1  # Every core.


def is_installed() -> bool:
    return find_spec("pycolmap") is not None
