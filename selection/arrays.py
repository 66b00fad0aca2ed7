"""The engine's array types."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]
Keys = NDArray[np.uint64]  # Short names for photos, from their content.
Flags = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Rows = NDArray[np.void]  # A structured array; its dtype is named where it is made.
