"""The buildings and keep-out areas that one answer needs, loaded a patch at a time."""

import json
import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely
from django.db.models import F, TextField
from django.db.models.functions import Cast
from shapely.geometry.base import BaseGeometry

from selection.arrays import Floats
from selection.geo import wrap_longitude
from selection.plane import XY, Plane, Point
from selection.shapes import MAX_LATITUDE, Path, Shape
from selection.sites import sites_among
from tasks_app.access import Scope
from tasks_app.models import Campaign, Task
from tasks_app.models.basemap import Basemap
from tasks_app.models.guidance import KeepOutArea
from tasks_app.services.basemaps import library
from tasks_app.services.guiding import mapped
from tasks_app.services.guiding.ground import Ground
from tasks_app.services.photos.nearby import offsets_m

KEEP_AWAY_M = 2  # From a keep-out area.
SPARE_M = 25  # Loaded beyond what is asked for, as the next question is usually close by.
EVERYWHERE_M = 1e8
# A way is looked for this far to either side, and farther if there is none.
DETOURS_M = (15, 80, 250, EVERYWHERE_M)
# More footprints than this take too long, unless a spot that is close by has no other way to it.
USUAL_FOOTPRINTS, MOST_FOOTPRINTS = 400, 1500
FEW_FOOTPRINTS = 60
CLOSE_BY_M = 120
FIRST_STAGE_M = 80  # Of a long way through a town. The rest is planned as they walk.
WARNING_M = 3000
SITE_DEPTH_M = 25  # A point that is deeper than this inside a footprint is on a site.


@dataclass(frozen=True)
class Way:
    """`corners` stop short of the end if only the first stage is planned. `length_m` does not."""

    corners: list[Point]
    length_m: float


class Terrain:
    def __init__(self, scope: Scope, near: Point) -> None:
        self.plane = Plane((min(max(near[0], -MAX_LATITUDE), MAX_LATITUDE), near[1]))
        campaign_id = scope.pk if isinstance(scope, Campaign) else scope.campaign_id
        which = {"campaign": campaign_id} if campaign_id else {"pk": scope.pk}
        self._shaped = (
            Task.objects.filter(**which, extent_m__gt=0).exclude(shape__isnull=True).order_by()
        )
        self.areas = list(KeepOutArea.objects.applying_to(scope))
        self.is_frugal = False  # If set, it makes do with what it has, unless that was little work.
        self._loaded: list[Ground] = []
        self._footprints_loaded = 0
        self._sites: set[object] = set()  # Tasks whose footprints are grounds to walk on.

    @cached_property
    def is_open(self) -> bool:
        """Nothing is known to be in anyone's way."""
        return not self.areas and not self._shaped.exists()

    def areas_near(self, places: list[Point]) -> list[KeepOutArea]:
        points = shapely.multipoints([self.plane.xy(*each) for each in places])
        is_near = shapely.dwithin(self._area_shapes, points, WARNING_M)
        return [area for area, near in zip(self.areas, is_near, strict=True) if near]

    def is_kept_out(self, points: Floats) -> np.ndarray:
        return np.asarray(shapely.intersects_xy(self._keep_out, *points.T))

    def ground(
        self, points: Floats, margin_m: float = 0, *, most: int = MOST_FOOTPRINTS
    ) -> Ground | None:
        """A patch that holds the points. None if it has more than `most` footprints."""
        bounds = np.array([points.min(axis=0) - margin_m, points.max(axis=0) + margin_m])
        if loaded := next((each for each in self._loaded if each.holds(bounds).all()), None):
            return loaded
        if self.is_frugal and self._footprints_loaded > FEW_FOOTPRINTS:
            return None
        if np.hypot(*bounds.mean(axis=0)) < FIRST_STAGE_M:  # Their way there is asked for next.
            bounds = np.array([np.minimum(bounds[0], -SPARE_M), np.maximum(bounds[1], SPARE_M)])
        if ground := self._load(bounds + np.array([[-SPARE_M], [SPARE_M]]), most):
            self._loaded.insert(0, ground)
        return ground

    def opens_site_round(self, point: XY, ground: Ground) -> bool:
        """For a target that has no spot: whether it turns out to be deep inside a site."""
        return self._note_sites(ground.owners_round(point, SITE_DEPTH_M))

    def way(self, start: Point, end: Point) -> Way | None:
        """None if there is none."""
        first, last = self.plane.xy(*start), self.plane.xy(*end)
        if self.is_open:
            return Way([start, end], math.dist(first, last))
        is_close = math.dist(first, last) < CLOSE_BY_M
        most = MOST_FOOTPRINTS if is_close else USUAL_FOOTPRINTS
        for detour_m in DETOURS_M:
            ground = self.ground(np.array([first, last]), detour_m, most=most)
            if ground is None:
                return self._first_stage(first, last) if self.areas or not is_close else None
            setting_out = ground.setting_out(first, last)
            if setting_out is None or not ground.is_free(np.array([last]))[0]:
                return None
            if corners := ground.way(setting_out, last):
                return self._as_way(first, corners, corners)
        return None

    def way_to_post(self, start: Point, post: Point) -> Way:
        """A station may be on a roof or in a court, so its last step is left to the volunteer."""
        if way := self.way(start, post):
            return way
        place = self.plane.xy(*post)
        ground = self.ground(np.array([place]), FIRST_STAGE_M)
        door = self.plane.point(*ground.beside(place)) if ground else post
        way = self.way(start, door) or Way([start], 0)
        return Way(way.corners, max(way.length_m, math.dist(self.plane.xy(*start), place)))

    def _note_sites(self, owners: set[object]) -> bool:
        """Whether any is news. If so, the patches that took it for a building are dropped."""
        if is_news := not owners <= self._sites:
            self._sites |= owners
            self._loaded.clear()
        return is_news

    def _first_stage(self, first: XY, last: XY) -> Way | None:
        here, there = (self.ground(np.array([each]), FIRST_STAGE_M) for each in (first, last))
        if not (here and there and there.setting_out(first, last)):
            return None
        setting_out = here.setting_out(first, last)
        corners = setting_out and here.way(setting_out, last, may_leave=True)
        if not corners:
            return None
        stage = corners[:1]
        for leg in pairwise(corners):
            known = shapely.clip_by_rect(shapely.LineString(leg), *here.bounds.ravel().tolist())
            stage += [(x, y) for x, y in shapely.get_coordinates(known)[1:].tolist()]
            if not here.holds(np.array(leg)).all():
                break
        return self._as_way(first, corners, stage)

    def _as_way(self, first: XY, whole: list[XY], shown: list[XY]) -> Way:
        length_m = sum(math.dist(*leg) for leg in pairwise([first, *whole]))
        return Way([self.plane.point(*each) for each in shown], length_m)

    @cached_property
    def _area_shapes(self) -> np.ndarray:
        return np.array([Shape.stored(each.shape).on(self.plane) for each in self.areas], object)

    @cached_property
    def _keep_out(self) -> BaseGeometry:
        widened = shapely.buffer(self._area_shapes, KEEP_AWAY_M, join_style="mitre", mitre_limit=2)
        # Thinning within the margin keeps a traced flood line from slowing every way.
        areas: BaseGeometry = shapely.union_all(widened).simplify(KEEP_AWAY_M / 4)
        shapely.prepare(areas)
        return areas

    def _load(self, bounds: Floats, most: int) -> Ground | None:
        (x, y), (wide_m, high_m) = (
            bounds.mean(axis=0).tolist(),
            (np.ptp(bounds, axis=0) / 2).tolist(),
        )
        lat, lon = self.plane.point(x, y)
        east_m, north_m = offsets_m((lat, wrap_longitude(lon)), self.plane)
        near = self._shaped.alias(east_m=east_m - F("extent_m"), north_m=north_m - F("extent_m"))
        near = near.filter(north_m__lte=high_m, east_m__lte=wide_m)
        rows = list(near.values_list(Cast("shape", TextField()), "pk")[: most + 1])
        self._footprints_loaded += len(rows) + 1
        if len(rows) > most:
            return None
        shapes = {task_id: Shape.stored(json.loads(text)) for text, task_id in rows}
        rings, owners = [], []
        for task_id, shape in shapes.items():
            if shape.is_footprint:  # Its own courts are left out, as nobody is sent into those.
                rings += [part[0] for part in shape.parts]
                owners += [task_id] * len(shape.parts)
        footprints = self._polygons(rings)
        self._note_sites(sites_among(footprints, owners, shapes, self.plane))
        built = [at for at, owner in enumerate(owners) if owner not in self._sites]
        footprints, owners = footprints[built], [owners[at] for at in built]
        if basemap := library.covering(self._basemaps, lat, wrap_longitude(lon)):
            buildings = mapped.buildings_in(basemap, self.plane, bounds)
            if buildings is None or len(buildings) > most:
                return None
            others = mapped.other_than(footprints, _mended(buildings))
            self._footprints_loaded += len(others)
            footprints, owners = np.r_[footprints, others], owners + [None] * len(others)
        reaches = shapely.intersects(shapely.MultiPoint(bounds.tolist()).envelope, footprints)
        return Ground(
            bounds, footprints[reaches], np.array(owners, object)[reaches], self._keep_out
        )

    @cached_property
    def _basemaps(self) -> list[Basemap]:
        return list(library.with_buildings())

    def _polygons(self, rings: list[Path]) -> np.ndarray:
        """All at once, which is several times faster than `Shape.on` for each."""
        if not rings:
            return np.empty(0, object)
        lons, lats = np.array([corner for ring in rings for corner in ring]).T
        indices = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
        corners = np.column_stack(self.plane.xy(lats, lons))
        return _mended(np.asarray(shapely.polygons(shapely.linearrings(corners, indices=indices))))


def _mended(polygons: np.ndarray) -> np.ndarray:
    """A ring that touches itself may cross itself once it is scaled or rounded."""
    is_broken = ~shapely.is_valid(polygons)
    polygons[is_broken] = shapely.buffer(shapely.make_valid(polygons[is_broken]), 0)
    return polygons
