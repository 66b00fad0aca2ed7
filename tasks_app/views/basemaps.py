"""An uploaded map's pictures. Anyone may load them who has been told the map's random id."""

from uuid import UUID

from django.core.signing import BadSignature
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe
from rest_framework.request import Request

from tasks_app.api.throttles import DrawingThrottle
from tasks_app.services.basemaps import backdrops, library, pictures
from tasks_app.services.basemaps.grid import Tile, Window


@require_safe
def tile(request: HttpRequest, basemap_id: UUID, z: int, x: int, y: int) -> HttpResponse:
    basemap, wanted = get_object_or_404(library.uploaded(), pk=basemap_id), Tile(z, x, y)
    if not wanted.exists:
        raise Http404
    if ready := pictures.ready_tile(basemap, wanted):
        return _kept(ready)
    if not DrawingThrottle().allow_request(Request(request), None):
        return HttpResponse("Too many new tiles.", "text/plain", 429, headers={"Retry-After": "60"})
    return _kept(pictures.picture_of(basemap, Window(wanted.box, z)))


@require_safe
def picture(request: HttpRequest, basemap_id: UUID) -> HttpResponse:
    basemap = get_object_or_404(library.uploaded(), pk=basemap_id)
    try:
        window = backdrops.window_in(request.GET.get("window", ""))
    except BadSignature:
        return HttpResponseBadRequest("Load the report again.", content_type="text/plain")
    return _kept(pictures.picture_of(basemap, window))


def _kept(picture: pictures.Picture) -> HttpResponse:
    headers = {"Cache-Control": f"public, max-age={pictures.KEPT_SECONDS}"}
    return HttpResponse(picture.content, picture.content_type, headers=headers)
