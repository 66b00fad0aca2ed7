"""Real footprints and streets from a PMTiles map, and what a camera there really shows.

The truth is a picture of the town from above, through which rays are walked pixel by pixel. It
shares no geometry with the product. The map is © OpenStreetMap contributors (ODbL).
"""

import gzip
import math
from dataclasses import dataclass
from pathlib import Path

import mapbox_vector_tile
import numpy as np
import shapely
from PIL import Image, ImageDraw
from pmtiles.reader import MemorySource, Reader
from pyproj import Transformer
from scipy import ndimage

ZOOM = 14
HALF_THE_WORLD_M = 20_037_508.342789244
PIXEL_M = 0.2
FOV_DEG = 65
SIGHT_M = 150
LEAST_SHARE = 0.1  # Of the frame's width, for a building to count as shown.
SMALLEST_M2 = 15
_STEPS_M = np.arange(PIXEL_M, SIGHT_M, PIXEL_M)


class Map:
    """Buildings and streets within about a kilometre, in metres east and north of `centre`."""

    def __init__(self, path: Path, centre: tuple[float, float]) -> None:
        local = f"+proj=aeqd +lat_0={centre[0]} +lon_0={centre[1]} +ellps=WGS84"
        self._to_degrees = Transformer.from_crs(local, 4326, always_xy=True)
        from_tiles = Transformer.from_crs(3857, local, always_xy=True)
        reader, tile_m = Reader(MemorySource(path.read_bytes())), 2 * HALF_THE_WORLD_M / 2**ZOOM
        x, y = from_tiles.transform(0, 0, direction="INVERSE")
        column, row = (x + HALF_THE_WORLD_M) / tile_m, (HALF_THE_WORLD_M - y) / tile_m
        found: dict[str, list[shapely.Geometry]] = {"buildings": [], "roads": []}
        for left in (round(column) - 1, round(column)):
            for top in (round(row) - 1, round(row)):
                tile = mapbox_vector_tile.decode(gzip.decompress(reader.get(ZOOM, left, top)))
                corner = np.array([left, -top - 1]) * tile_m + [-HALF_THE_WORLD_M, HALF_THE_WORLD_M]
                for name, geometries in found.items():
                    parts = _parts(tile.get(name, {"features": [], "extent": 1}), corner, tile_m)
                    geometries += [
                        *shapely.transform(parts, from_tiles.transform, interleaved=False)
                    ]
        self.buildings = _without_overlaps(np.array(found["buildings"]))
        self.roads = np.array(found["roads"])

    def lat_lon(self, x: float, y: float) -> tuple[float, float]:
        lon, lat = self._to_degrees.transform(x, y)
        return lat, lon

    def xy(self, lat: float, lon: float) -> np.ndarray:
        return np.array(self._to_degrees.transform(lon, lat, direction="INVERSE"))

    def in_degrees(self, geometries: np.ndarray) -> np.ndarray:
        return shapely.transform(geometries, self._to_degrees.transform, interleaved=False)


def _parts(layer: dict, corner: np.ndarray, tile_m: float) -> np.ndarray:
    """A tile repeats what lies just past its edge, so each keeps only its own square."""
    extent = layer["extent"]
    features = (each for each in layer["features"] if "building:part" not in each["properties"])
    shapes = shapely.make_valid([shapely.geometry.shape(each["geometry"]) for each in features])
    parts = shapely.get_parts(shapely.intersection(shapes, shapely.box(0, 0, extent, extent)))
    return shapely.transform(parts, lambda xy: corner + xy * tile_m / extent)


def _without_overlaps(parts: np.ndarray) -> np.ndarray:
    """Nearest the centre first. Towers and roofs that are drawn on another building are dropped."""
    polygons = parts[(shapely.get_type_id(parts) == 3) & (shapely.area(parts) > SMALLEST_M2)]
    polygons = polygons[shapely.is_valid(polygons)]
    inner, outer = shapely.STRtree(polygons).query(shapely.point_on_surface(polygons), "within")
    areas = shapely.area(polygons)
    polygons = np.delete(polygons, inner[areas[inner] < areas[outer]])
    return polygons[shapely.distance(polygons, shapely.Point(0, 0)).argsort()]


@dataclass(frozen=True)
class Camera:
    xy: np.ndarray
    heading_deg: float


class Truth:
    """`buildings` from above. A pixel holds a building's index, or -1 in the open."""

    def __init__(self, buildings: np.ndarray) -> None:
        self._half_m = abs(shapely.total_bounds(buildings)).max() + 2 * SIGHT_M
        side = round(2 * self._half_m / PIXEL_M)
        picture = Image.new("I", (side, side), -1)
        for at, building in enumerate(buildings):
            corners = (np.array(building.exterior.coords) + self._half_m) / PIXEL_M
            ImageDraw.Draw(picture).polygon([*map(tuple, corners)], fill=at)
        self._owners = np.asarray(picture).T
        # A person needs a metre's width, and starts outside the town.
        walkable = ndimage.minimum_filter(self._owners < 0, round(1 / PIXEL_M))
        regions = ndimage.label(walkable)[0]
        self._reachable = regions == regions[0, 0]

    def building_at(self, points: np.ndarray) -> np.ndarray:
        return self._owners[self._pixels(points)]

    def is_reachable(self, points: np.ndarray) -> np.ndarray:
        return self._reachable[self._pixels(points)]

    def rays(self, eye: np.ndarray, headings_deg: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The building that each ray meets, or -1, and where."""
        angles = np.radians(headings_deg)
        ways = np.column_stack([np.sin(angles), np.cos(angles)])
        met = self.building_at(eye + _STEPS_M[:, None] * ways[:, None])
        first = (met >= 0).argmax(axis=1)
        return met[np.arange(len(met)), first], eye + _STEPS_M[first, None] * ways

    def frame(self, camera: Camera) -> tuple[np.ndarray, np.ndarray]:
        """As `rays`, for evenly spaced columns of the picture."""
        across = np.linspace(-1, 1, 60) * math.tan(math.radians(FOV_DEG / 2))
        return self.rays(camera.xy, camera.heading_deg + np.degrees(np.arctan(across)))

    def shown(self, camera: Camera, least_share: float = LEAST_SHARE) -> set[int]:
        met = self.frame(camera)[0]
        buildings, columns = np.unique(met[met >= 0], return_counts=True)
        return set(buildings[columns >= least_share * len(met)].tolist())

    def _pixels(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        at = ((points + self._half_m) / PIXEL_M).astype(int).clip(0, len(self._owners) - 1)
        return at[..., 0], at[..., 1]
