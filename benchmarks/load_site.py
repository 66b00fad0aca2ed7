"""What the load benchmarks share: photos, an install on loopback, and ways to wait and report."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
import numpy as np

from harness import installs, servers
from harness.installs import Install
from harness.live import wait_for
from selection.simulation import simulate_crowd

LONGEST_WAIT_SECONDS = 3600


@dataclass(frozen=True)
class PhotoSet:
    folder: Path
    task_file: Path

    @property
    def files(self) -> list[Path]:
        return sorted(each for each in self.folder.iterdir() if each.suffix != ".json")

    def publish(self, api: httpx.Client) -> dict[str, Any]:
        body = {"title": "Load"} | json.loads(self.task_file.read_text())
        return dict(api.post("/api/v1/tasks/", json=body).raise_for_status().json())


def simulated(scratch: Path, count: int, seed: int) -> PhotoSet:
    """Rendered once, and kept in `scratch` for later runs."""
    folder = scratch / f"simulated-{count}-{seed}"
    photos = PhotoSet(folder, folder / "task.json")
    if not photos.task_file.exists():
        crowd = simulate_crowd(count, seed)
        crowd.save(folder)
        photos.task_file.write_text(json.dumps(crowd.task.to_json()))
    return photos


@contextmanager
def install(deployed: bool, workers: int = 1, **env: str) -> Iterator[Install]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        env["XDG_STATE_HOME"] = str(folder)  # Where `triselect upload` keeps its key.
        if deployed:
            postgresql = stack.enter_context(servers.running(servers.PostgreSQL, fsync="on"))
            redis = stack.enter_context(servers.running(servers.Redis))
            yield stack.enter_context(installs.deployed(folder, postgresql, redis, workers, **env))
        else:
            yield stack.enter_context(installs.embedded(folder, **env))


def upload_folder(site: Install, photos: PhotoSet, task: dict[str, Any]) -> None:
    done = site.server.run("upload", photos.folder, "--to", task["join_url"])
    if done.returncode:
        raise RuntimeError(done.stdout + done.stderr)


def wait_until_current(site: Install, task: dict[str, Any], pause: float) -> None:
    def is_current() -> bool:
        status = site.api.get(f"/api/v1/tasks/{task['id']}/selection/").json()["status"]
        if status == "failed":
            raise RuntimeError(site.server.log.read_text())
        return bool(status == "current")

    wait_for(is_current, LONGEST_WAIT_SECONDS, pause)


def p95(values: list[float]) -> float:
    return float(np.percentile(values, 95))
