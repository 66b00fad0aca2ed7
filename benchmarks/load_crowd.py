"""Many volunteers on a weak signal, all sending at once, while a requester watches the map."""

import asyncio
import hashlib
import random
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx

from harness.flow import rows_of
from harness.installs import Install
from harness.live import PASSWORD

TICK_SECONDS = 0.25
WATCH_PAUSE_SECONDS = 0.2
LONGEST_REQUEST_SECONDS = 300


@dataclass
class CrowdResult:
    statuses: Counter[int] = field(default_factory=Counter)
    read_seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    seconds: float = 0
    lost: int = 0
    doubled: int = 0


def send_crowd(
    site: Install, task: dict[str, Any], files: list[Path], volunteers: int, bytes_per_second: int
) -> CrowdResult:
    result, api_url = CrowdResult(), f"/api/v1/tasks/{task['id']}/"
    joining = {"token": task["join_url"].split("/")[-2], "agrees": True}
    keys = []
    with httpx.Client(base_url=site.server.url) as phone:
        for _ in range(volunteers):
            keys.append(phone.post("/api/v1/join/", json=joining).raise_for_status().json()["key"])
            phone.cookies.clear()

    async def volunteer(number: int) -> None:
        await asyncio.sleep(random.Random(number).uniform(0, 2))
        for file in files[number::volunteers]:
            request = httpx.Request(
                "POST",
                f"{site.server.url}{api_url}photos/",
                headers={"Authorization": f"Volunteer {keys[number]}", "Connection": "close"},
                files={"file": (file.name, file.read_bytes())},
            )
            async with asyncio.timeout(LONGEST_REQUEST_SECONDS):
                result.statuses[await _trickle(request, bytes_per_second)] += 1

    async def crowd() -> None:
        await asyncio.gather(*map(volunteer, range(volunteers)))

    with ThreadPoolExecutor(1) as pool, _signed_in(site) as browser:
        started = time.perf_counter()
        sending = pool.submit(asyncio.run, crowd())
        cursor = None
        while not sending.done():
            cursor = _watch(browser, task["id"], cursor, result)
        sending.result()
        result.seconds = time.perf_counter() - started
    sent = {hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    kept = [row["sha256"] for row in rows_of(site.api, api_url)]
    result.lost, result.doubled = len(sent - set(kept)), len(kept) - len(set(kept))
    return result


async def _trickle(request: httpx.Request, bytes_per_second: int) -> int:
    """A bare socket, since the sender shares its two cores with the server."""
    reader, writer = await asyncio.open_connection(request.url.host, request.url.port)
    lines = [f"POST {request.url.path} HTTP/1.1", *map(": ".join, request.headers.items()), "\r\n"]
    body, step = request.read(), round(bytes_per_second * TICK_SECONDS)
    writer.write("\r\n".join(lines).encode())
    for start in range(0, len(body), step):
        await asyncio.sleep(TICK_SECONDS)
        writer.write(body[start : start + step])
        await writer.drain()
    answer = await reader.read()
    writer.close()
    return int(answer.split()[1])


def _signed_in(site: Install) -> httpx.Client:
    with httpx.Client(base_url=site.server.url) as client:
        token = client.get("/accounts/login/").cookies["csrftoken"]
        form = {"login": "owner", "password": PASSWORD, "csrfmiddlewaretoken": token}
        client.post("/accounts/login/", data=form)
    return httpx.Client(
        base_url=site.server.url, cookies=client.cookies, timeout=LONGEST_REQUEST_SECONDS
    )


def _watch(browser: httpx.Client, task_id: str, cursor: str | None, result: CrowdResult) -> str:
    """Reads everything once, and returns the cursor for the map's next update."""
    api_url = f"/api/v1/tasks/{task_id}/"
    reads = {
        "map page": f"/tasks/{task_id}/",
        "map data, whole": f"{api_url}results/",
        "selection": f"{api_url}selection/",
        "coverage": f"{api_url}coverage/",
        "photo list": f"{api_url}photos/",
        "map update": f"{api_url}results/" + (f"?since={cursor}" if cursor else ""),
    }
    for name, url in reads.items():
        time.sleep(WATCH_PAUSE_SECONDS)
        started = time.perf_counter()
        response = browser.get(url)
        result.read_seconds[name].append(time.perf_counter() - started)
        result.statuses[response.status_code] += 1
    return str(response.raise_for_status().json()["cursor"])
