"""Sends photos to a task as a volunteer, and carries on after lost signal or an earlier stop."""

import hashlib
import json
import re
import time
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from ssl import SSLContext
from typing import Any
from uuid import UUID, uuid5

import httpx
from platformdirs import user_state_path

JOIN_URL = re.compile(r"(?P<site>https?://[^/\s]+)/join/(?P<token>[\w-]+)/?([?#].*)?")
PIECE_BYTES = 4_000_000
PAUSES_SECONDS = (1, 2, 4, 8, 15, 30)
TUS = {"Tus-Resumable": "1.0.0"}
START_AGAIN_CODES = ("wrong_offset", "gone")
FINAL_FOR_ALL_CODES = ("closed", "quota")


class Refused(Exception):
    """The server declined one photo; the rest can go on."""


class Stopped(Exception):
    """Nothing more can be sent."""


class _TryAgain(Exception):
    pass


class Fate(StrEnum):
    SENT = "sent"
    ALREADY_THERE = "already there"
    REFUSED = "refused"


@dataclass(frozen=True, slots=True)
class Delivery:
    """`photo_id` is None for a photo that is not this volunteer's on the server."""

    fate: Fate
    photo_id: str | None = None
    remark: str | None = None


@dataclass(frozen=True, slots=True)
class Joined:
    """The task or campaign that a link leads to, and who we are there."""

    id: str
    title: str
    licence: str
    api_url: str
    volunteer: str


class Uploader:
    def __init__(
        self, site: str, token: str, nickname: str | None, trust: SSLContext | None = None
    ) -> None:
        body = {"token": token, "agrees": True} | ({"nickname": nickname} if nickname else {})
        try:
            self._http = httpx.Client(base_url=site, timeout=60, verify=trust or True)
            self.joined = self._join(body, _key_file(site))
        except (httpx.TransportError, httpx.InvalidURL, _TryAgain) as error:
            is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            advice = ". To trust a server's own certificate, give --certificate" * is_untrusted
            raise Stopped(f"Cannot reach {site}: {error}{advice}") from error
        except Refused as error:
            raise Stopped(str(error)) from error

    def ids_sent(self) -> dict[str, str]:
        """The ids of this volunteer's photos, by their hashes."""
        ids: dict[str, str] = {}
        url = f"{self.joined.api_url}photos/?mine=true&page_size=1000"
        while url:
            page = self._patiently(self._call, "GET", url).json()
            ids |= {row["sha256"]: row["id"] for row in page["results"]}
            url = page["next"]
        return ids

    def send(self, path: Path, name: str, sha256: str) -> Delivery:
        # The same id at every try, so that the server finds the upload that is under way.
        photo_id = uuid5(UUID(self.joined.volunteer), self.joined.id + sha256)
        fields = {"id": str(photo_id), "name": name}
        receipt = self._patiently(self._send_once, path, fields).json()
        if receipt["duplicate"]:
            return Delivery(Fate.ALREADY_THERE, receipt.get("id"))
        return Delivery(Fate.SENT, receipt["id"], _remark(receipt))

    def send_sidecars(
        self, files: Mapping[str, bytes], photo_ids: Sequence[str]
    ) -> tuple[dict[str, str | None], dict[str, str]]:
        """The new remark on each photo that got values, and the cause for each unused file."""
        fields = {"name": list(files), "photos": json.dumps(photo_ids)}
        parts = [("file", ("sidecar", content)) for content in files.values()]
        url = f"{self.joined.api_url}sidecars/"
        post = partial(self._call, "POST", url, data=fields, files=parts)
        answer = self._patiently(post).json()
        remarks = {row["id"]: _remark(row) for row in answer["photos"]}
        return remarks, {each["name"]: each["cause"] for each in answer["unused"]}

    def _send_once(self, path: Path, fields: dict[str, str]) -> httpx.Response:
        with path.open("rb") as file:
            length = file.seek(0, 2)
            if length <= PIECE_BYTES:
                url = f"{self.joined.api_url}photos/"
                return self._call("POST", url, data=fields, files={"file": ("photo", file)})
            pairs = (f"{key} {b64encode(value.encode()).decode()}" for key, value in fields.items())
            headers = TUS | {"Upload-Length": str(length), "Upload-Metadata": ",".join(pairs)}
            answer = self._call("POST", f"{self.joined.api_url}uploads/", headers=headers)
            url = httpx.URL(answer.headers["Location"]).path
            while (offset := int(answer.headers["Upload-Offset"])) < length:
                file.seek(offset)
                headers = TUS | {
                    "Upload-Offset": str(offset),
                    "Content-Type": "application/offset+octet-stream",
                }
                answer = self._call("PATCH", url, headers=headers, content=file.read(PIECE_BYTES))
            return self._call("GET", url)

    def _join(self, body: Mapping[str, object], key_file: Path) -> Joined:
        if key_file.exists():
            self._http.headers["Authorization"] = f"Volunteer {key_file.read_text()}"
            if self._http.post("/api/v1/join/", json=body).status_code == 401:
                del self._http.headers["Authorization"]  # The server has forgotten this key.
        joined = self._call("POST", "/api/v1/join/", json=body).json()
        if joined["key"]:
            key_file.parent.mkdir(parents=True, exist_ok=True)
            key_file.touch(mode=0o600)
            key_file.write_text(joined["key"])
            self._http.headers["Authorization"] = f"Volunteer {joined['key']}"
        return Joined(
            joined["id"], joined["title"], joined["licence"], joined["api_url"], joined["volunteer"]
        )

    def _call(self, method: str, url: str, **options: Any) -> httpx.Response:
        response = self._http.request(method, url, **options)
        is_json = "json" in response.headers.get("Content-Type", "")
        if response.is_success and (is_json or not response.content):
            return response
        if response.is_success or response.is_redirect:
            raise _TryAgain("another page answered, such as a network's sign-in or a new address")
        answer = response.json() if is_json else {"detail": response.reason_phrase}
        detail, code = str(answer.get("detail", answer)), answer.get("code")
        if response.is_server_error or response.status_code == 429 or code in START_AGAIN_CODES:
            raise _TryAgain(detail)
        if response.status_code in (401, 403) or code in FINAL_FOR_ALL_CODES:
            raise Stopped(detail)
        raise Refused(detail)

    def _patiently(self, action: Callable[..., httpx.Response], *args: Any) -> httpx.Response:
        pauses = list(PAUSES_SECONDS)
        while True:
            try:
                return action(*args)
            except (httpx.TransportError, _TryAgain) as error:
                if not pauses:
                    advice = "Run the same command again to carry on."
                    raise Stopped(f"The server is not taking photos ({error}). {advice}") from error
                time.sleep(pauses.pop(0))


def _remark(photo: Any) -> str | None:
    verdict = photo["verdict"]
    return None if verdict["status"] == "passed" else verdict["message"]


def _key_file(site: str) -> Path:
    return user_state_path("triselect") / "keys" / hashlib.sha256(site.encode()).hexdigest()[:24]
