"""Downloads of a task's or a campaign's photos, and of a campaign's tasks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from django.http import Http404, StreamingHttpResponse
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from tasks_app.access import Role
from tasks_app.api.base import validated
from tasks_app.api.photos import FileView
from tasks_app.exports import archive, names, odm, tables
from tasks_app.exports.contents import COLUMNS, Export, Which

CSV, GEOJSON = "text/csv; charset=utf-8", "application/geo+json"


@dataclass(frozen=True)
class Kind:
    content_type: str
    file_name: str
    write: Callable[[Export], Iterator[bytes]]


KINDS = {
    "zip": Kind("application/zip", "{title}-{which}.zip", archive.stream),
    "csv": Kind(CSV, "{title}-{which}.csv", lambda of: tables.as_csv(COLUMNS, of.public_rows())),
    "geojson": Kind(
        GEOJSON, "{title}-{which}.geojson", lambda of: tables.as_geojson(of.public_rows())
    ),
    "odm": Kind("text/plain; charset=utf-8", "geo.txt", lambda of: odm.geo_txt(of.rows())),
    "tasks-csv": Kind(
        CSV,
        "{title}-tasks.csv",
        lambda of: tables.as_csv(tables.TASK_COLUMNS, map(tables.task_row, of.tasks)),
    ),
    "tasks-geojson": Kind(
        GEOJSON,
        "{title}-tasks.geojson",
        lambda of: tables.as_geojson(map(tables.task_row, of.tasks)),
    ),
}


class ExportQuerySerializer(serializers.Serializer[Any]):
    photos = serializers.ChoiceField([each.value for each in Which], default=Which.SELECTED.value)


class Download(FileView):
    http_method_names = ["get", "options"]  # Django would build a whole archive to answer HEAD.

    @extend_schema(
        parameters=[
            ExportQuerySerializer,
            OpenApiParameter("kind", str, OpenApiParameter.PATH, enum=list(KINDS)),
        ],
        responses={
            (200, each.content_type.partition(";")[0]): OpenApiTypes.OBJECT
            if each.content_type == GEOJSON
            else OpenApiTypes.BINARY
            for each in KINDS.values()
        },
    )
    def get(self, request: Request, kind: str, **ids: str) -> StreamingHttpResponse:
        """The selected photos or all of them, without the hidden ones; or the list of tasks."""
        scope = self.scope(Role.VIEWER)
        if kind not in KINDS:
            raise Http404(f"The kinds of export are {', '.join(KINDS)}.")
        which = Which(validated(ExportQuerySerializer, request.query_params)["photos"])
        export, form = Export(scope, which), KINDS[kind]
        title = names.safe_stem(scope.title, "photos")
        # Browsers take the second name. `curl -OJ` reads only the first, which has to be ASCII.
        plain, exact = (
            form.file_name.format(title=each, which=which)
            for each in (title if title.isascii() else slugify(title) or scope.pk, quote(title))
        )
        headers = {
            "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=utf-8''{exact}",
            "Cache-Control": "private, no-store",
        }
        return StreamingHttpResponse(form.write(export), form.content_type, headers=headers)
