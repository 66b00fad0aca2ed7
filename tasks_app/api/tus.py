"""tus 1.0 (https://tus.io/protocols/resumable-upload): creation, expiration and termination."""

import shutil
from base64 import b64decode
from http import HTTPStatus
from tempfile import TemporaryFile
from typing import Any

from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.utils.http import http_date
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from selection.metadata import MAX_FILE_BYTES, refusals
from tasks_app import access
from tasks_app.api.base import validated
from tasks_app.api.intake import RECEIPTS, SenderView
from tasks_app.api.photo_serializers import SubmissionSerializer
from tasks_app.errors import Refusal
from tasks_app.models import Upload
from tasks_app.services.photos import removal, uploads

VERSION = "1.0.0"
PIECE_TYPE = "application/offset+octet-stream"


def _header(name: str, kind: type, description: str, required: bool = True) -> OpenApiParameter:
    return OpenApiParameter(name, kind, OpenApiParameter.HEADER, required, description)


RESUMABLE = OpenApiParameter("Tus-Resumable", str, OpenApiParameter.HEADER, True, enum=[VERSION])


class TusView(SenderView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        speaks_tus = request.headers.get("Tus-Resumable") == VERSION
        if request.method not in ("OPTIONS", "GET") and not speaks_tus:
            message = f"Send the header Tus-Resumable: {VERSION}."
            raise Refusal(message, "tus_version", HTTPStatus.PRECONDITION_FAILED)

    @property
    def default_response_headers(self) -> dict[str, str]:
        tus = {"Tus-Resumable": VERSION, "Tus-Version": VERSION, "Cache-Control": "no-store"}
        return super().default_response_headers | tus

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        extensions = "creation,expiration,termination"
        headers = {"Tus-Extension": extensions, "Tus-Max-Size": str(MAX_FILE_BYTES)}
        return Response(status=204, headers=headers)

    def whole_number(self, header: str) -> int:
        text = self.request.headers.get(header, "")
        if not (text.isascii() and text.isdigit() and len(text) < 19):
            raise Refusal(f"{header} must be a whole number.", "invalid")
        return int(text)


class UploadList(TusView):
    @extend_schema(
        request=None,
        responses={201: None},
        parameters=[
            RESUMABLE,
            _header("Upload-Length", int, "The file's size in bytes."),
            _header("Upload-Metadata", str, "`filename`; optionally `id` and `browser`.", False),
        ],
    )
    def post(self, request: Request, **ids: str) -> Response:
        """Begin a tus upload; `Location` names it. The same `id` again gives the same upload."""
        scope, length = self.destination(), self.whole_number("Upload-Length")
        if length > MAX_FILE_BYTES:
            raise Refusal(_(refusals.TOO_MANY_BYTES), "too_large", 413)
        if length == 0:
            raise Refusal(_(refusals.EMPTY), "unreadable")
        values = validated(SubmissionSerializer, _metadata(request))
        header = request.headers.get("Upload-Metadata", "")
        upload = uploads.begin(self.submission(scope, values, "photo"), length, header)
        location = request.build_absolute_uri(f"/api/v1/uploads/{upload.pk}/")
        return Response(status=201, headers={"Location": location, **_progress(upload)})


class UploadDetail(TusView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        override = request.headers.get("X-HTTP-Method-Override", "").upper()
        if request.method == "POST" and override in ("PATCH", "DELETE"):
            request.method = override
        return super().dispatch(request, *args, **kwargs)

    def head(self, request: Request, upload_id: str) -> Response:
        upload = access.get_upload(self.actor, upload_id)
        header = upload.metadata.get("header")
        return Response(headers=_progress(upload) | ({"Upload-Metadata": header} if header else {}))

    @extend_schema(responses=RECEIPTS)
    def get(self, request: Request, upload_id: str) -> Response:
        """The receipt of a finished upload. `HEAD` gives the offset of one under way."""
        receipt = uploads.receipt_of(access.get_upload(self.actor, upload_id))
        if receipt is None:
            raise NotFound("The upload is not finished, or its photo was withdrawn.")
        response = self.receipt(receipt)
        response.status_code = HTTPStatus.OK
        return response

    @extend_schema(
        request={PIECE_TYPE: OpenApiTypes.BINARY},
        responses={204: None},
        parameters=[RESUMABLE, _header("Upload-Offset", int, "Where this piece begins.")],
    )
    def patch(self, request: Request, upload_id: str) -> Response:
        """Send the next piece. The last one is answered once the photo is safely stored."""
        upload = access.get_upload(self.actor, upload_id)
        access.require_contributor(self.actor, access.scope_of(upload))
        if request.headers.get("Content-Type") != PIECE_TYPE:
            raise Refusal(f"Send the bytes as {PIECE_TYPE}.", "invalid", 415)
        with TemporaryFile() as piece:
            shutil.copyfileobj(request, piece)
            uploads.append(upload, self.whole_number("Upload-Offset"), piece)
        return Response(status=204, headers=_progress(upload))

    @extend_schema(responses={204: None}, parameters=[RESUMABLE])
    def delete(self, request: Request, upload_id: str) -> Response:
        """Give the upload up."""
        upload = access.get_upload(self.actor, upload_id)
        removal.remove_uploads(Upload.objects.filter(pk=upload.pk))
        return Response(status=204)


def _progress(upload: Upload) -> dict[str, str]:
    return {
        "Upload-Offset": str(upload.offset),
        "Upload-Length": str(upload.length),
        "Upload-Expires": http_date(upload.expires_at.timestamp()),
    }


def _metadata(request: Request) -> QueryDict:
    """As a form, so that the serializer reads `browser` as it does in a multipart upload."""
    form = QueryDict(mutable=True)
    for pair in request.headers.get("Upload-Metadata", "").split(","):
        key, _space, value = pair.strip().partition(" ")
        try:
            form["name" if key == "filename" else key] = b64decode(value, validate=True).decode()
        except ValueError:
            raise Refusal("Upload-Metadata values are UTF-8 in base64.", "invalid") from None
    return form
