"""The faults that take too long for every run: pytest tests/soak/soak_*.py"""

import os
import random
import time

import httpx
import pytest

from harness import installs
from harness.flow import new_task, photo, uploads_flowing, wait_until_current
from harness.installs import status_of
from harness.live import serving, wait_for
from tests.platform import faults

STEPS = ["prepare", "prefilter", "viewpoints", "visual", "saving"]
ROUNDS = int(os.environ.get("SOAK_ROUNDS", "8"))


@pytest.fixture(autouse=True)
def recovery_within_a_minute(monkeypatch):
    monkeypatch.setattr("harness.flow.RECOVERY_SECONDS", 60)


@pytest.mark.parametrize("step", STEPS)
def test_a_worker_killed_in_any_step_loses_nothing(site, step):
    with uploads_flowing(site.api):
        faults.kill_worker_in(step, site)


def test_no_upload_fails_while_redis_hangs(deployed):
    with uploads_flowing(deployed.api) as flow:
        faults.hang_redis(deployed, flow)
    assert not flow.setbacks


@pytest.mark.parametrize("service", ["postgresql", "redis", "s3"])
def test_a_long_outage_is_reported_and_recovered_from(deployed, service, request):
    server, url = request.getfixturevalue(service), deployed.server.url
    check = "healthz" if service == "redis" else "readyz"
    with uploads_flowing(deployed.api):
        server.kill()
        try:
            time.sleep(45)
            assert status_of(f"{url}/{check}") == 503
        finally:
            server.start()
    wait_for(lambda: status_of(f"{url}/{check}") == 200, 60)


def test_a_second_scheduler_does_no_harm(deployed):
    scheduler = next(each for each in deployed.daemons if "scheduler" in each.command)
    second = type(scheduler)(scheduler.command, scheduler.log, **scheduler.options)
    with second, uploads_flowing(deployed.api) as flow:
        faults.kill_worker_in("visual", deployed)
        flow.wait_for_more(40)


def test_a_disk_that_keeps_filling_loses_nothing(site_and_disk):
    site, disk = site_and_disk
    with uploads_flowing(site.api) as flow:
        for leaving in (0, 2_000_000, 8_000, 100_000, 0):
            faults.fill_disk(disk, flow, leaving)
            flow.wait_until_selected_from()
            flow.wait_for_more()


def test_a_full_disk_under_postgresql_loses_nothing(redis, tmp_path):
    with (
        installs.postgresql_on_a_small_disk() as (postgresql, disk),
        installs.deployed(tmp_path, postgresql, redis, 1) as site,
        uploads_flowing(site.api) as flow,
    ):
        faults.fill_disk(disk, flow)


def test_killing_every_process_at_once_loses_nothing(tmp_path):
    with installs.embedded(tmp_path) as site:
        task = new_task(site.api)
        for seed in range(40):
            site.api.post(f"{task}photos/", files={"file": photo(seed)}).raise_for_status()
    with serving(tmp_path) as again:  # The first one was killed, all at once.
        headers = site.api.headers
        with httpx.Client(base_url=again.url, headers=headers) as api:
            assert wait_until_current(api, task)["stages"][0]["in"] == 40
        assert again.run("verify").stdout.startswith("40 of 40")


def test_faults_at_random_lose_nothing(site):
    dice = random.Random(7)
    kinds = [lambda role=role: site.kill(role) for role in ("web", "worker")]
    kinds.append(lambda: faults.kill_worker_in(dice.choice(STEPS), site))
    if site.postgresql:
        kinds.append(lambda: site.kill("scheduler"))
        kinds += [
            lambda fault=fault: fault(site, flow)
            for fault in (faults.stop_redis, faults.flush_redis, faults.restart_postgresql)
        ]
    with uploads_flowing(site.api) as flow:
        for _ in range(ROUNDS):
            for strike in dice.sample(kinds, 2):
                strike()
                time.sleep(dice.random())
            flow.wait_for_more()
            flow.wait_until_selected_from()
