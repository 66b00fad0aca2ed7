"""Sending a photo's original, and its sharp and blurred pictures."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from django.http import FileResponse, Http404, HttpResponseBase
from django.utils.cache import get_conditional_response
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request

from selection.imaging import UnreadablePhoto
from tasks_app import access
from tasks_app.access import Role
from tasks_app.api.base import ActorView
from tasks_app.models import Photo
from tasks_app.services.base import files
from tasks_app.services.photos import blurring, pictures

JPEG = {(200, "image/jpeg"): OpenApiTypes.BINARY}


class AnyAccept(DefaultContentNegotiation):
    """A file is sent whatever `Accept` says; errors are still JSON."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class FileView(ActorView):
    content_negotiation_class: Any = AnyAccept


class Original(FileView):
    @extend_schema(responses={(200, "image/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, photo_id: str) -> FileResponse:
        """The uploaded bytes, unchanged."""
        photo = self.photo(Role.VOLUNTEER)
        if not photo.original:
            raise NotFound("The original has not arrived yet.")
        return FileResponse(
            pictures.open_original(photo),
            as_attachment=True,
            filename=PurePosixPath(photo.file).name.strip(),
            content_type=f"image/{photo.format}",
            headers={"Cache-Control": "private, no-store"},
        )


class Picture(FileView):
    size = files.Rendition.THUMBNAIL

    @extend_schema(responses=JPEG)
    def get(self, request: Request, photo_id: str) -> HttpResponseBase:
        """An upright JPEG with no metadata: 400 pixels as `thumbnail`, 1,600 as `large`.

        People are blurred in it, unless the caller is on its team or sent it.
        """
        photo = self.photo(Role.ONLOOKER)
        if access.photo_role(self.actor, photo) is Role.ONLOOKER:
            return blurred_response(request, photo, self.size)
        return sharp_response(request, photo, self.size)


def blurred_response(request: Request, photo: Photo, size: files.Rendition) -> HttpResponseBase:
    try:
        blurring.require_blurred(photo)
        name = files.blurred_name(photo, size)
        return _jpeg_response(request, name, partial(blurring.open_blurred, photo, size))
    except blurring.CannotBlur as error:
        raise Http404 from error


def sharp_response(request: Request, photo: Photo, size: files.Rendition) -> HttpResponseBase:
    # Only a worker decodes a photo for the first time, so a hostile file cannot stop the site.
    if not photo.is_ready or photo.error:
        raise Http404
    if size is files.Rendition.LARGE and photo.preview and photo.jobs.exists():
        # The original is not yet checked against its preview, and may show something else.
        size = files.Rendition.THUMBNAIL
    name = files.rendition_name(photo, size)
    try:
        return _jpeg_response(request, name, partial(pictures.open_picture, photo, size))
    except UnreadablePhoto as error:
        raise Http404 from error


def _jpeg_response(
    request: Request, name: str, open_picture: Callable[[], IO[bytes]]
) -> HttpResponseBase:
    etag = f'"{PurePosixPath(name).stem}"'
    response: HttpResponseBase | None = get_conditional_response(request, etag)
    if response is None:
        response = FileResponse(open_picture(), content_type="image/jpeg")
    response.headers["ETag"] = etag
    # The browser asks again each time, so a picture is gone as soon as the right to see it is.
    response.headers["Cache-Control"] = "private, no-cache"
    return response
