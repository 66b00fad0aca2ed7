"""One fault of each kind, in real installs. tests/soak has the rest."""

import os

from harness.flow import photo, rows_of, uploads_flowing
from harness.live import wait_for
from tests.platform import faults


def test_a_worker_killed_in_a_run_loses_nothing(site):
    with uploads_flowing(site.api):
        faults.kill_worker_in("visual", site)


def test_a_killed_web_server_loses_nothing(site):
    with uploads_flowing(site.api) as flow:
        faults.kill_web(site, flow)


def test_only_the_photo_that_crashes_its_worker_is_set_aside(site):
    with uploads_flowing(site.api, set_aside=["crashes.jpg"]) as flow:
        flow.send(photo(-1001), "crashes.jpg")
    (row,) = (each for each in rows_of(site.api, flow.task) if each["file"] == "crashes.jpg")
    assert "stopped the worker" in row["reason"]


def test_half_written_messages_are_dropped(embedded):
    queue = embedded.server.data / "queue"
    broken = [
        b"",
        b'{"body": "W1tdLCB7',
        b"\0" * 100,
        b"[]",
        b'{"properties": {"delivery_tag": 1}}',
    ]
    with uploads_flowing(embedded.api):
        workers = embedded.processes("worker")
        for number, content in enumerate(broken):
            (queue / f"{number}_broken.prepare.msg").write_bytes(content)
        wait_for(lambda: not list(queue.glob("*broken*")))
    assert embedded.processes("worker") == workers


def test_no_upload_fails_while_redis_is_stopped_or_flushed(deployed):
    with uploads_flowing(deployed.api) as flow:
        faults.stop_redis(deployed, flow)
        flow.wait_until_selected_from()
        faults.flush_redis(deployed, flow)
    assert not flow.setbacks


def test_a_postgresql_crash_loses_nothing(deployed):
    with uploads_flowing(deployed.api) as flow:
        faults.restart_postgresql(deployed, flow)


def test_a_full_disk_is_named_and_recovered_from(site_and_disk):
    site, disk = site_and_disk
    with uploads_flowing(site.api) as flow:
        faults.fill_disk(disk, flow)
        flow.wait_for_more()
        disk.fill(leaving=2_000_000)
        too_big_to_spool = photo(5000) + os.urandom(4_000_000)
        response = site.api.post(f"{flow.task}photos/", files={"file": too_big_to_spool})
        disk.clear()
    assert response.status_code == 507
    assert "disk is full" in response.json()["detail"]
