"""Sends a photo's record or preview, as the volunteer's page does."""

from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile

from selection.imaging import decode, encode_preview
from tests.support.web import api_url


def send_record(client, scope, content, **fields):
    head = SimpleUploadedFile("photo.jpg", content[:131_072])
    return client.post(api_url(scope, "records/"), {"head": head, **fields})


def send_preview(client, photo_id, content):
    preview = SimpleUploadedFile("p.jpg", encode_preview(decode(BytesIO(content), 480)))
    return client.put(f"/api/v1/photos/{photo_id}/preview/", {"file": preview})
