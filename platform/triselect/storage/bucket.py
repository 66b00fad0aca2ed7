"""An S3 bucket that behaves as a folder does, so that callers need know only OSError."""

import errno
import hashlib
import shutil
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from ssl import SSLError
from tempfile import SpooledTemporaryFile
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files.base import File
from storages.backends.s3 import S3Storage
from storages.utils import safe_join
from urllib3.exceptions import HTTPError

IN_MEMORY_BYTES = 16_000_000
ERRNOS = {
    "404": errno.ENOENT,
    "NoSuchKey": errno.ENOENT,
    "QuotaExceeded": errno.EDQUOT,
    "XMinioStorageFull": errno.ENOSPC,
}


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        raise OSError(ERRNOS.get(error.response["Error"]["Code"], errno.EIO), str(error)) from error
    except (BotoCoreError, HTTPError, SSLError) as error:  # urllib3 reads the body.
        raise OSError(errno.EIO, str(error)) from error


class Bucket(S3Storage):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        config = Config(
            connect_timeout=5,
            read_timeout=20,
            retries={"mode": "standard", "total_max_attempts": 2},
            max_pool_connections=32,
            # Many stores other than Amazon's refuse the newer checksums.
            request_checksum_calculation="when_required",
        )
        super().__init__(client_config=config, **options)

    @cached_property
    def connection(self) -> Any:
        """One for all threads: a session is slow to open."""
        return super().connection

    @_as_os_errors()
    def _open(self, name: str, mode: str = "rb") -> File[bytes]:
        """Fetched whole, or an outage half-way through decoding would look like a bad photo."""
        body = self.connection.meta.client.get_object(**self._address(name))["Body"]
        copy = SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115 - the caller closes it
        shutil.copyfileobj(body, copy, 1 << 20)
        copy.seek(0)
        return File(copy, name)

    @_as_os_errors()
    def _save(self, name: str, content: File[bytes]) -> str:
        # Object Lock needs a checksum, and this is the one that every store knows.
        digest = hashlib.md5(usedforsecurity=False)
        for chunk in content.chunks(1 << 20):
            digest.update(chunk)
        content.seek(0)
        self.connection.meta.client.put_object(
            Body=content, ContentMD5=b64encode(digest.digest()).decode(), **self._address(name)
        )
        return name

    @_as_os_errors()
    def delete(self, name: str) -> None:
        super().delete(name)

    @_as_os_errors()
    def exists(self, name: str) -> bool:
        return bool(super().exists(name))

    @_as_os_errors()
    def listdir(self, name: str) -> Any:
        return super().listdir(name)

    @_as_os_errors()
    def get_modified_time(self, name: str) -> datetime:
        modified: datetime = super().get_modified_time(name)
        return modified

    def _address(self, name: str) -> dict[str, str]:
        return {"Bucket": self.bucket_name, "Key": safe_join(self.location, name)}
