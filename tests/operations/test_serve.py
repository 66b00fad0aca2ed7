"""`triselect serve` as a group of processes."""

import psutil
import pytest

from tests.live import serving, wait_for


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_it_starts_quietly_and_leaves_no_orphan(tmp_path, stop):
    with serving(tmp_path) as server:
        wait_for(lambda: "first admin" in server.log.read_text())
        children = psutil.Process(server.process.pid).children(recursive=True)
        getattr(server.process, stop)()
        wait_for(lambda: all(map(is_gone, children)), 30)
    assert len(children) == 2
    said = [line.partition(" http")[0] for line in server.log.read_text().splitlines()]
    assert said == ["Tri-Select is running at", "Create the first admin (this link works once):"]
