"""What a strict or faulty S3 store does to the bucket, played by a small server on loopback."""

import errno
import hashlib
import ssl
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import urllib3
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from tasks_app.services.base.jobs.outages import is_outage
from tests.support.web import photo_at, upload


class LockedStore(BaseHTTPRequestHandler):
    """As with Object Lock, a PUT needs a checksum. `refuses` stands for any other lasting rule."""

    protocol_version = "HTTP/1.1"

    def do_PUT(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        checksum = b64encode(hashlib.md5(body).digest()).decode()
        if self.server.refuses or self.headers["Content-MD5"] != checksum:
            self.answer(400, b"<Error><Code>InvalidRequest</Code></Error>")
        else:
            self.answer(200)

    def do_GET(self):
        self.answer(200, b"a photo")

    def do_HEAD(self):
        self.answer(404)

    def do_DELETE(self):
        self.answer(204)

    def answer(self, status, body=b""):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def store(owner, settings):
    cache.clear()
    with ThreadingHTTPServer(("127.0.0.1", 0), LockedStore) as server:
        server.refuses = False
        threading.Thread(target=server.serve_forever, daemon=True).start()
        options = {
            "bucket_name": "photos",
            "endpoint_url": f"http://127.0.0.1:{server.server_port}",
            "region_name": "us-east-1",
            "access_key": "test",
            "secret_key": "test",
        }
        bucket = {"BACKEND": "triselect.storage.bucket.Bucket", "OPTIONS": options}
        settings.STORAGES = settings.STORAGES | {"default": bucket}
        yield server
        server.shutdown()


def test_a_store_that_wants_a_checksum_takes_photos(store, api, task):
    assert upload(api, task, photo_at(0)).status_code == 201


def test_a_server_whose_writes_are_refused_is_not_ready(store, api, task):
    store.refuses = True
    assert api.get("/readyz").json()["storage"] is False
    store.refuses = False
    assert api.get("/readyz").status_code == 200
    store.refuses = True
    assert upload(api, task, photo_at(0)).status_code == 503
    assert api.get("/readyz").status_code == 503


def test_a_full_disk_leaves_the_server_in_reach(api, monkeypatch):
    def full(name, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    cache.clear()
    monkeypatch.setattr(default_storage, "save", full)
    assert api.get("/readyz").status_code == 200


def test_a_tls_fault_in_a_download_is_an_outage(store, monkeypatch):
    def bad_record(*args):
        raise ssl.SSLError(ssl.SSL_ERROR_SSL, "decryption failed or bad record mac")

    default_storage.save("originals/a", ContentFile(b"a photo"))
    monkeypatch.setattr("http.client.HTTPResponse.read", bad_record)
    with pytest.raises(OSError) as fault:
        default_storage.open("originals/a")
    assert is_outage(fault.value)
    assert isinstance(fault.value.__cause__, urllib3.exceptions.SSLError)
