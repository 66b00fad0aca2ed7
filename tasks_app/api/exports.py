"""Downloads of a task's or a campaign's photos, tasks and findings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from django.http import Http404, StreamingHttpResponse
from django.shortcuts import render
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from selection import file_names
from tasks_app.access import Role
from tasks_app.api.base import validated
from tasks_app.api.pictures import FileView
from tasks_app.exports import archive, geopackage, kmz, odm, pictures, tables, workbook
from tasks_app.exports.contents import Export, Which
from tasks_app.exports.finding_table import findings_layer
from tasks_app.exports.layers import Layer
from tasks_app.exports.task_table import sides_layer

CSV, GEOJSON = "text/csv; charset=utf-8", "application/geo+json"
ZIP, KMZ = "application/zip", "application/vnd.google-earth.kmz"
GEOPACKAGE = "application/geopackage+sqlite3"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass(frozen=True)
class Kind:
    content_type: str
    file_name: str
    write: Callable[[Export], Iterator[bytes]]
    blurs: bool = False


def _every_layer(export: Export) -> list[Layer]:
    """The tasks come first, as that is the one that an import reads."""
    findings = findings_layer(export.task_rows())
    return [export.tasks_layer(), export.photos_layer(), findings, sides_layer(export.tasks)]


def _workbook(export: Export) -> Iterator[bytes]:
    tasks, *others = _every_layer(export)
    return workbook.write([tables.with_wkt(tasks), *others])


KINDS = {
    "zip": Kind(ZIP, "{title}-{which}.zip", archive.stream),
    "blurred-zip": Kind(ZIP, "{title}-{which}-blurred.zip", pictures.blurred_zip, blurs=True),
    "csv": Kind(CSV, "{title}-{which}.csv", lambda of: tables.as_csv(of.photos_layer())),
    "geojson": Kind(
        GEOJSON, "{title}-{which}.geojson", lambda of: tables.as_geojson(of.photos_layer())
    ),
    "odm": Kind("text/plain; charset=utf-8", "geo.txt", lambda of: odm.geo_txt(of.rows())),
    "tasks-csv": Kind(
        CSV, "{title}-tasks.csv", lambda of: tables.as_csv(tables.with_wkt(of.tasks_layer()))
    ),
    "tasks-geojson": Kind(
        GEOJSON, "{title}-tasks.geojson", lambda of: tables.as_geojson(of.tasks_layer())
    ),
    "findings-csv": Kind(
        CSV, "{title}-findings.csv", lambda of: tables.as_csv(findings_layer(of.task_rows()))
    ),
    "gpkg": Kind(GEOPACKAGE, "{title}.gpkg", lambda of: geopackage.write(_every_layer(of))),
    "xlsx": Kind(XLSX, "{title}.xlsx", _workbook),
    "kmz": Kind(KMZ, "{title}.kmz", kmz.stream),
    "blurred-kmz": Kind(KMZ, "{title}-blurred.kmz", kmz.stream, blurs=True),
}


class ExportQuerySerializer(serializers.Serializer[Any]):
    photos = serializers.ChoiceField([each.value for each in Which], default=Which.SELECTED.value)


class Download(FileView):
    http_method_names = ["get", "options"]  # Django would build a whole archive to answer HEAD.

    def handle_exception(self, exc: Exception) -> Any:
        """Someone who follows a link after losing access gets a page, not JSON."""
        response = super().handle_exception(exc)
        is_browser = "text/html" in self.request.headers.get("Accept", "")
        if is_browser and response.status_code in (401, 404):
            return render(self.request, "404.html", status=404)
        return response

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
        """The selected photos or all of them, without the hidden ones; the tasks; the findings."""
        scope = self.scope(Role.VIEWER)
        if kind not in KINDS:
            raise Http404(f"The kinds of export are {', '.join(KINDS)}.")
        which = Which(validated(ExportQuerySerializer, request.query_params)["photos"])
        form = KINDS[kind]
        export = Export(scope, which, blurs_people=form.blurs)
        title = file_names.safe_stem(scope.title, "photos")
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
