"""Adds a small backup of this version to those that every later version must restore.

Run it at each release: python -m tests.platform.keep_backup
"""

import tempfile
from importlib.metadata import version
from pathlib import Path

from harness import installs
from harness.flow import new_task, photo, wait_until_current

KEPT = Path(__file__).with_name("kept_backups")

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, installs.embedded(Path(folder)) as site:
        campaign = site.api.post("/api/v1/campaigns/", json={"title": "Flood"}).json()["id"]
        task = new_task(site.api, campaign=campaign)
        for seed in range(3):
            site.api.post(f"{task}photos/", files={"file": photo(seed)}).raise_for_status()
        wait_until_current(site.api, task)
        archive = KEPT / f"{version('triselect')}.zip"
        site.server.run("backup", archive, "--overwrite").check_returncode()
