"""`triselect serve` where it cannot run."""

import subprocess
import sys

import pytest

from harness.live import clean_environment, free_port

# Takes the port after `serve` has found it free, as a second site that starts at once would.
RIVAL = """
import socket, sys
from triselect import startup
from triselect.cli import main

rivals, port = [], int(sys.argv[-1])
migrate = startup.migrate
startup.migrate = lambda: (rivals.append(socket.create_server(("127.0.0.1", port))), migrate())
main()
"""
WINDOWS = """
import sys
from triselect.cli import main

sys.platform = "win32"
sys.modules.update(fcntl=None, resource=None)
main()
"""


def run(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(
        command, env=clean_environment(), capture_output=True, text=True, timeout=300
    )


def test_a_port_that_is_taken_while_it_starts_ends_it(tmp_path):
    ended = run(RIVAL, "serve", "--data", tmp_path, "--port", free_port())
    assert (ended.returncode, ended.stdout) == (1, "")
    assert "Choose another --port" in ended.stderr


@pytest.mark.parametrize(
    "command", ["serve", "web", "worker", "scheduler", "backup", "restore", "verify", "manage"]
)
def test_windows_is_sent_to_wsl(command):
    said = run(WINDOWS, command).stderr
    assert said.startswith("Error:") and "WSL" in said
