"""From a projection's coordinates to WGS 84 degrees."""

import numpy as np
from numpy.typing import NDArray
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError

from selection.arrays import Floats
from selection.tables.files import TableError

UNKNOWN_PROJECTION = "The file's projection is not known. Give its EPSG code, or save it as WGS 84"
# National grids are used well past their stated area, as UTM zone 33 is for all of Norway.
_BEYOND_ITS_AREA_DEG = 20


class Projection:
    """`name` is an EPSG code, or the WKT that GDAL read. Raises `TableError`."""

    def __init__(self, name: int | str) -> None:
        try:
            self._crs = CRS.from_user_input(name)
            self._transformer = Transformer.from_crs(self._crs, "EPSG:4326", always_xy=True)
            if not (self._crs.is_projected or self._crs.is_geographic):
                raise ProjError("It has no east and north")
        except ProjError:
            if isinstance(name, int) and name:
                raise TableError(f"EPSG:{name} is not the code of a map projection") from None
            raise TableError(UNKNOWN_PROJECTION) from None

    def to_degrees(self, points: Floats) -> NDArray[np.float64]:
        """(n, 2) eastings and northings as (n, 2) longitudes and latitudes. Raises `ValueError`."""
        degrees = np.column_stack(self._transformer.transform(*points.T))
        if not (np.isfinite(degrees).all() and self._is_meant_for(*degrees[0])):
            raise ValueError(
                f"the position lies far outside {self._crs.name}; "
                "check the projection, and that x is the easting"
            )
        return degrees.round(9)

    def _is_meant_for(self, lon: float, lat: float) -> bool:
        if (area := self._crs.area_of_use) is None:
            return True
        width = (area.east - area.west) % 360 or 360
        west, south, north = area.west, area.south, area.north
        slack = _BEYOND_ITS_AREA_DEG
        is_beside = (lon - west + slack) % 360 <= width + 2 * slack
        return is_beside and south - slack / 2 <= lat <= north + slack / 2
