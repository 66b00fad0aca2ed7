"""Schemathesis against the real server: no 500, and every answer as the schema says."""

import os
import re
import subprocess
import sys
from pathlib import Path

from harness.live import serving, settled
from tests.support.web import TARGET, photo_at

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
HOOKS = """
import schemathesis
schemathesis.serializer.alias("application/offset+octet-stream", "application/octet-stream")
"""
# `make soak` asks for more.
EXAMPLES = os.environ.get("SCHEMA_EXAMPLES", "8")
PHASES = os.environ.get("SCHEMA_PHASES", "fuzzing")


def real_ids(api):
    """So that generated requests get past the 404."""
    campaign = api.post("/api/v1/campaigns/", json={"title": "Flood"}).json()["id"]
    values = {"title": "Tower", "lat": TARGET[0], "lon": TARGET[1], "campaign": campaign}
    task = api.post("/api/v1/tasks/", json=values).json()["id"]
    first, second = (
        api.post(f"/api/v1/tasks/{task}/photos/", files={"file": photo_at(side, seed=1)}).json()
        for side in (0, 2)
    )
    settled(api, task)
    approval = {"ids": [first["id"], second["id"]], "is_approved": True}
    api.post(f"/api/v1/tasks/{task}/decisions/", json=approval).raise_for_status()
    shared = re.search(r"/shared/([\w-]+)", api.post(f"/api/v1/tasks/{task}/share/").text)
    return {
        "campaign_id": campaign,
        "task_id": task,
        "token": shared[1],
        "photo_id": first["id"],
        "other_id": second["id"],
        "volunteer_id": first["volunteer"],
    }


def test_generated_requests_find_no_fault(tmp_path):
    with serving(tmp_path) as server:
        api = server.new_user("fuzzer")
        fixed = "".join(f'"path.{name}" = "{each}"\n' for name, each in real_ids(api).items())
        (tmp_path / "schemathesis.toml").write_text(f'hooks = "hooks"\n[parameters]\n{fixed}')
        (tmp_path / "hooks.py").write_text(HOOKS)
        command = [Path(sys.executable).with_name("schemathesis"), "run"]
        command += [f"{server.url}/api/v1/schema/", "--checks", ",".join(CHECKS), "--no-color"]
        command += ["--header", f"Authorization: {api.headers['Authorization']}"]
        command += ["--phases", PHASES, "--max-examples", EXAMPLES, "--seed", "1"]
        command += ["--suppress-health-check", "all", "--continue-on-failure"]
        command += ["--request-timeout", "120"]  # A busy machine is no fault of the API's.
        # A generated address could be a real host's, which the server would then post to.
        command += ["--exclude-name", "POST /api/v1/tasks/{task_id}/webhooks/"]
        command += ["--exclude-name", "POST /api/v1/campaigns/{campaign_id}/webhooks/"]
        # Deleting goes last, or it would leave nothing for the other calls to find.
        for methods in ("--exclude-method", "--include-method"):
            done = subprocess.run(
                [*command, methods, "DELETE"], cwd=tmp_path, capture_output=True, text=True
            )
            (tmp_path / "schemathesis.log").write_text(done.stdout)
            assert done.returncode == 0, done.stdout[-20_000:] + server.log.read_text()[-9000:]
