"""The faults. Each strikes an install while a flow of uploads runs, and then lets it be."""

import signal
import time

from harness.flow import wait_to_recover
from harness.live import wait_for


def kill_worker_in(step, site):
    trap = site.folder / step
    trap.touch()
    wait_to_recover(lambda: not trap.exists())


def kill_web(site, flow):
    before = flow.setbacks["unreachable"]
    site.kill("web")
    wait_for(lambda: flow.setbacks["unreachable"] > before)


def stop_redis(site, flow):
    site.redis.kill()
    try:
        flow.wait_for_more()
    finally:
        site.redis.start()


def hang_redis(site, flow):
    site.redis.send(signal.SIGSTOP)
    try:
        flow.wait_for_more(30)  # For longer than its clients wait.
    finally:
        site.redis.send(signal.SIGCONT)


def flush_redis(site, flow):
    for _ in range(100):
        site.redis.client.flushall()
        time.sleep(0.01)


def restart_postgresql(site, flow, away_seconds=2):
    site.postgresql.kill()
    time.sleep(away_seconds)
    site.postgresql.start()


def fill_disk(disk, flow, leaving=0):
    before = flow.setbacks["disk_full"]
    try:
        wait_for(lambda: disk.fill(leaving) or flow.setbacks["disk_full"] > before + 6)
    finally:
        disk.clear()
