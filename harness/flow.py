"""A volunteer who keeps sending photos through a fault, and the check that none was lost."""

import hashlib
import threading
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

import httpx

from harness.live import wait_for
from harness.photo_files import photo_bytes

# Only a bound on a hang, as other tests share the cores. `make soak` holds recovery to a minute.
RECOVERY_SECONDS = 240
MOST_PHOTOS = 3000
TUS = {"Tus-Resumable": "1.0.0"}


def wait_to_recover(condition: Callable[[], Any], pause: float = 0.1) -> Any:
    return wait_for(condition, RECOVERY_SECONDS, pause)


def new_task(api: httpx.Client, **values: object) -> str:
    response = api.post("/api/v1/tasks/", json={"title": "Tower", "lat": 34, "lon": 108} | values)
    assert response.status_code == 201, response.text
    return f"/api/v1/tasks/{response.json()['id']}/"


def photo(seed: int) -> bytes:
    return photo_bytes(seed, (320, 240), lat=34.0003, lon=108 + (seed % 9 - 4) / 10_000)


def rows_of(api: httpx.Client, task: str) -> list[Any]:
    rows, url = [], f"{task}photos/"
    while url:
        page = api.get(url).raise_for_status().json()
        rows, url = rows + page["results"], page["next"]
    return rows


def wait_until_current(api: httpx.Client, task: str) -> Any:
    def is_current() -> Any:
        with suppress(httpx.TransportError):
            selection = api.get(f"{task}selection/").json()
            return selection.get("status") == "current" and selection

    return wait_to_recover(is_current, 0.2)


class Flow:
    def __init__(self, api: httpx.Client) -> None:
        self.api, self.task = api, new_task(api)
        self.acknowledged, self.setbacks = [], Counter()
        self.ending, self.abandoned = threading.Event(), threading.Event()

    def send(self, content: bytes, name: str = "photo.jpg", resumable: bool = False) -> None:
        """Tries again after an outage, as the phone page does. Any other error fails the test."""
        photo_id = str(uuid4())
        while not self.abandoned.is_set():
            try:
                (self._in_pieces if resumable else self._whole)(photo_id, name, content)
            except httpx.TransportError:
                self.setbacks["unreachable"] += 1
            except httpx.HTTPStatusError as error:
                assert error.response.status_code in (503, 507), error.response.text
                self.setbacks[error.response.json()["code"]] += 1
            else:
                self.acknowledged.append(hashlib.sha256(content).hexdigest())
                return
            self.abandoned.wait(0.3)

    def keep_sending(self, seeds: Iterable[int]) -> None:
        for seed in seeds:
            if self.ending.wait(0.4):
                return
            self.send(photo(seed), resumable=seed % 2 == 1)

    def wait_for_more(self, count: int = 4) -> None:
        goal = len(self.acknowledged) + count
        wait_to_recover(lambda: len(self.acknowledged) >= goal)

    def wait_until_selected_from(self) -> None:
        """Until the photos acknowledged so far have all been through a run."""
        sent = set(self.acknowledged)

        def all_seen() -> bool | None:
            with suppress(httpx.HTTPError):
                rows = rows_of(self.api, self.task)
                return sent <= {row["sha256"] for row in rows if row["outcome"] != "pending"}

        wait_to_recover(all_seen, 0.5)

    def check(self, set_aside: Iterable[str] = ()) -> None:
        assert wait_until_current(self.api, self.task)["selected"]
        rows = rows_of(self.api, self.task)
        assert sorted(row["sha256"] for row in rows) == sorted(self.acknowledged)
        unjudged = [row["file"] for row in rows if row["outcome"] in ("pending", "unreadable")]
        assert unjudged == list(set_aside)
        for row in rows:
            original = self.api.get(f"/api/v1/photos/{row['id']}/original/").content
            assert hashlib.sha256(original).hexdigest() == row["sha256"]

    def _whole(self, photo_id: str, name: str, content: bytes) -> None:
        fields = {"data": {"id": photo_id}, "files": {"file": (name, content)}}
        self.api.post(f"{self.task}photos/", **fields).raise_for_status()

    def _in_pieces(self, photo_id: str, name: str, content: bytes) -> None:
        pairs = {"id": photo_id, "filename": name}.items()
        metadata = ",".join(f"{key} {b64encode(value.encode()).decode()}" for key, value in pairs)
        headers = TUS | {"Upload-Length": str(len(content)), "Upload-Metadata": metadata}
        url = self.api.post(f"{self.task}uploads/", headers=headers).raise_for_status()
        url = url.headers["Location"]
        answer = self.api.head(url, headers=TUS)
        if answer.status_code in (503, 507):
            raise httpx.ReadError("HEAD has no body to name the outage")
        while (offset := int(answer.raise_for_status().headers["Upload-Offset"])) < len(content):
            headers = {
                "Upload-Offset": str(offset),
                "Content-Type": "application/offset+octet-stream",
            }
            piece = content[offset : offset + len(content) // 2 + 1]
            answer = self.api.patch(url, content=piece, headers=TUS | headers)


@contextmanager
def uploads_flowing(api: httpx.Client, set_aside: Iterable[str] = ()) -> Iterator[Flow]:
    """Afterwards, every acknowledged photo must be there once, and the selection current."""
    flow = Flow(api)
    with ThreadPoolExecutor(2) as pool:
        senders = [pool.submit(flow.keep_sending, range(each, MOST_PHOTOS, 2)) for each in (0, 1)]
        try:
            flow.wait_for_more()
            yield flow
            flow.wait_for_more()
            flow.ending.set()
            for sender in senders:
                sender.result(RECOVERY_SECONDS)
        finally:
            flow.ending.set()
            flow.abandoned.set()
            for sender in senders:
                sender.result()
    flow.check(set_aside)
