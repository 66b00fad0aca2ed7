"""The live layers that OGC API Features serves: tasks and photos, a page at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar
from uuid import UUID

from django.core.cache import caches
from django.db.models import (
    BooleanField,
    Exists,
    ExpressionWrapper,
    F,
    Max,
    Min,
    OuterRef,
    Q,
    QuerySet,
    TextField,
)
from django.db.models.functions import Cast

from selection.results import Outcome
from tasks_app.access import NOT_DELETED
from tasks_app.exports.contents import PHOTO_TYPES, photo_feature, rows_of
from tasks_app.exports.layers import Feature, Record, Types, point
from tasks_app.exports.task_table import TaskTable, targets_of
from tasks_app.models import Campaign, Finding, Photo, Task
from tasks_app.services.base.files import Rendition
from tasks_app.services.results import progress

Box = tuple[float, float, float, float]  # West, south, east and north.

WALK_KEPT_S = 60
SHORTEST_DEGREE_M = 110_000  # Of latitude.
PICTURE_LINKS = {"picture": Rendition.LARGE, "thumbnail": Rendition.THUMBNAIL}
# QGIS and ArcGIS draw one type of geometry in a layer. As `points`, every task is its label point.
GEOMETRIES = {
    "points": Q(),
    "footprints": Q(shape__type__in=["Polygon", "MultiPolygon"]),
    "lines": Q(shape__type__in=["LineString", "MultiLineString"]),
}


@dataclass(frozen=True)
class Source:
    """What one caller may read, and how its links are written. `at` is when their walk began."""

    tasks: QuerySet[Task]
    campaigns: QuerySet[Campaign]
    page_url: Callable[[str], str]
    picture_url: Callable[[UUID | str, Rendition], str]
    at: datetime
    reader: str  # Differs for each caller and campaign.
    geometry: str | None = None

    def picture_links(self, photo_id: UUID | str | None) -> Record:
        links = PICTURE_LINKS.items()
        return {name: photo_id and self.picture_url(photo_id, size) for name, size in links}


@dataclass
class LiveLayer:
    source: Source
    title: ClassVar[str]
    description: ClassVar[str]

    @property
    def types(self) -> Types:
        raise NotImplementedError

    def rows(self) -> QuerySet[Any]:
        """In the order of the pages."""
        raise NotImplementedError

    def features(self, ids: list[UUID]) -> dict[UUID, Feature]:
        raise NotImplementedError

    def within(self, rows: QuerySet[Any], box: Box) -> QuerySet[Any]:
        return rows.filter(_placed_in(box))

    def during(self, rows: QuerySet[Any], start: datetime, end: datetime) -> QuerySet[Any]:
        return rows  # By the standard, a feature with no time matches any.

    def extent(self) -> Box | None:
        found = self.rows().aggregate(a=Min("lon"), b=Min("lat"), c=Max("lon"), d=Max("lat"))
        return None if found["a"] is None else (found["a"], found["b"], found["c"], found["d"])


class Tasks(LiveLayer):
    title = "Tasks"
    description = "Each task's shape, progress, current answers, attributes and best picture."

    @cached_property
    def table(self) -> TaskTable:
        """Finding the columns reads every task, so the pages of one walk share them."""
        source, key = self.source, f"columns:{self.source.reader}"
        kept: dict[datetime, TaskTable] = caches["local"].get(key, {})
        if source.at not in kept:
            kept = {source.at: TaskTable.for_live_layer(source.tasks, ["page", *PICTURE_LINKS])}
            caches["local"].set(key, kept, WALK_KEPT_S)
        return kept[source.at]

    @property
    def types(self) -> Types:
        return self.table.types

    def rows(self) -> QuerySet[Task]:
        """Answered tasks come first, as ArcGIS drops a column that is empty in its first five."""
        answers = Finding.objects.filter(task=OuterRef("pk"), created_at__lte=self.source.at)
        tasks = self.source.tasks.filter(GEOMETRIES.get(self.source.geometry or "", Q()))
        return tasks.order_by(Exists(answers.exclude(answers={})).desc(), "created_at", "pk")

    def features(self, ids: list[UUID]) -> dict[UUID, Feature]:
        picks = Photo.objects.filter(task__in=ids, outcome=Outcome.SELECTED, is_hidden=False)
        best = dict(picks.order_by(F("rank").desc(nulls_first=True)).values_list("task", "pk"))
        tasks = Task.objects.filter(pk__in=ids).prefetch_related("campaign")
        found = {}
        for target in targets_of(progress.of_tasks(tasks)):
            task = target.task
            page = {"page": self.source.page_url(task.get_absolute_url())}
            feature = self.table.feature(
                target, page | self.source.picture_links(best.get(task.pk))
            )
            as_point = Feature(feature.values, point(task.lat, task.lon))
            found[task.pk] = as_point if self.source.geometry == "points" else feature
        return found

    def within(self, rows: QuerySet[Task], box: Box) -> QuerySet[Task]:
        if self.source.geometry == "points":
            return super().within(rows, box)
        _, south, _, north = box
        reach_deg = F("extent_m") / SHORTEST_DEGREE_M
        near = rows.filter(lat__gte=south - reach_deg, lat__lte=north + reach_deg)
        touching = Q(pk__in=list(_touching(near, box)))
        return rows.filter(touching | (Q(shape__isnull=True) & _placed_in(box)))

    def extent(self) -> Box | None:
        import shapely

        labels, (_, shapes) = super().extent(), _shapes(self.rows())
        if labels is None:
            return None
        west, south, east, north = shapely.total_bounds([shapely.box(*labels), *shapes]).tolist()
        return west, south, east, north


class Photos(LiveLayer):
    title = "Photos"
    description = "Where each photo was taken, what the selection made of it, and its picture."

    @property
    def types(self) -> Types:
        own = {name: kind for name, kind in PHOTO_TYPES.items() if name not in ("name", "path")}
        return own | dict.fromkeys(PICTURE_LINKS, str)

    def rows(self) -> QuerySet[Photo]:
        """Those with a position come first: programs judge a layer's geometry by its first rows."""
        in_tray = Q(campaign__in=self.source.campaigns, task=None)
        photos = Photo.objects.filter(Q(task__in=self.source.tasks) | in_tray, is_hidden=False)
        return photos.order_by(ExpressionWrapper(Q(lat=None), BooleanField()), "created_at", "pk")

    def features(self, ids: list[UUID]) -> dict[UUID, Feature]:
        photos, names = Photo.objects.filter(NOT_DELETED, pk__in=ids), self.types
        found = {}
        for row in rows_of(photos, Task.objects.filter(pk__in=photos.values("task")), {}):
            feature = photo_feature(row)
            values = feature.values | self.source.picture_links(row.id)
            found[UUID(row.id)] = Feature({name: values[name] for name in names}, feature.geometry)
        return found

    def during(self, rows: QuerySet[Photo], start: datetime, end: datetime) -> QuerySet[Photo]:
        return rows.filter(Q(taken_at__range=(start, end)) | Q(taken_at=None))


LAYERS: dict[str, type[LiveLayer]] = {"tasks": Tasks, "photos": Photos}


def _placed_in(box: Box) -> Q:
    """A box whose west lies beyond its east spans the antimeridian."""
    west, south, east, north = box
    from_west, to_east = Q(lon__gte=west), Q(lon__lte=east)
    return Q(lat__range=(south, north)) & (
        from_west & to_east if west <= east else from_west | to_east
    )


def _touching(tasks: QuerySet[Task], box: Box) -> Iterator[UUID]:
    import shapely

    west, south, east, north = box
    # A shape that crosses the antimeridian has longitudes beyond ±180.
    east += 360 * (west > east)
    boxes = [shapely.box(west + turn, south, east + turn, north) for turn in (-360, 0, 360)]
    ids, shapes = _shapes(tasks)
    touches: Any = shapely.intersects(shapes[:, None], boxes).any(axis=1)
    return (pk for pk, is_touched in zip(ids, touches, strict=True) if is_touched)


def _shapes(tasks: QuerySet[Task]) -> tuple[list[UUID], Any]:
    import numpy as np
    import shapely

    shaped = tasks.filter(shape__isnull=False).order_by()
    texts = dict(shaped.values_list("pk", Cast("shape", TextField())))
    return list(texts), shapely.from_geojson(np.array(list(texts.values()), dtype=object))
