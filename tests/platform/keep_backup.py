"""Adds a small backup of this version to those that every later version must restore.

Run it at each release: python -m tests.platform.keep_backup
"""

import tempfile
from importlib.metadata import version
from pathlib import Path
from uuid import uuid4

from harness import installs
from harness.flow import new_task, photo, wait_until_current
from tests.support.shapes import box

KEPT = Path(__file__).with_name("kept_backups")
GRADE = {"key": "grade", "label": "Damage", "kind": "choice", "choices": ["None", "Minor"]}


def fill(api):
    """A simulated campaign with one of most things that users store."""

    def post(url, **body):
        return api.post(url, json=body).raise_for_status().json()

    campaign = post("/api/v1/campaigns/", title="Flood", defaults={"questions": [GRADE]})["id"]
    task = new_task(api, campaign=campaign)
    for seed in range(3):
        api.post(f"{task}photos/", files={"file": photo(seed)}).raise_for_status()
    pick = wait_until_current(api, task)["selected_ids"][0]
    post(f"{task}findings/", id=str(uuid4()), answers={"grade": "Minor"})
    post(f"{task}notes/", id=str(uuid4()), photo=pick, text="A crack", x=0.2, y=0.4)
    post(f"{task}share/")
    api.patch(f"/api/v1/photos/{pick}/blur/", json={"draw": [[0, 0, 0.2, 0.2]]}).raise_for_status()
    scope = f"/api/v1/campaigns/{campaign}/"
    post(f"{scope}keep-out/", shape=box(40, 40, 60, 60), label="Flooded")
    post(f"{scope}proposals/", id=str(uuid4()), title="Shed", lat=34.001, lon=108)
    post("/api/v1/tasks/", title="Hall", shape=box(0, 0, 30, 12), attributes={"storeys": 2})
    post("/api/v1/tasks/", title="Post", station={"lat": 34, "lon": 108, "heading_deg": 90})
    wait_until_current(api, task)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, installs.embedded(Path(folder)) as site:
        fill(site.api)
        archive = KEPT / f"{version('triselect')}.zip"
        site.server.run("backup", archive, "--overwrite").check_returncode()
