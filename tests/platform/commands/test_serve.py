"""`triselect serve` as a group of processes."""

import subprocess

import psutil
import pytest

from harness.live import TRISELECT, clean_environment, free_port, serving, wait_for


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
    assert said == [
        "Tri-Select is running at",
        f"Its data is in {server.data.resolve()}",
        "Create the first admin (this link works once):",
    ]


def test_a_database_that_is_away_is_named_with_the_cause(tmp_path):
    url = f"postgres://user:hunter2@127.0.0.1:{free_port()}/site"
    command = [TRISELECT, "serve", "--data", tmp_path, "--port", str(free_port())]
    env = clean_environment(DATABASE_URL=url)
    said = subprocess.run(command, env=env, capture_output=True, text=True).stderr
    assert said.startswith("Error: Cannot use the database site:")
    assert "refused" in said and "hunter2" not in said


def test_its_data_is_private_and_a_second_server_is_told_why_it_cannot_start(tmp_path):
    (tmp_path / "data").mkdir(mode=0o755)
    with serving(tmp_path) as server:
        second = server.run("serve", "--port", free_port())
        port = server.url.rpartition(":")[2]
        other = server.run("serve", "--port", port, "--data", tmp_path / "other")
        modes = {each.name: each.stat().st_mode & 0o077 for each in server.data.iterdir()}
    assert "already serving" in second.stderr
    assert f"{port}: Address already in use" in other.stderr
    assert modes["triselect.sqlite3"] == modes["secret-key"] == 0
