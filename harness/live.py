"""A real `triselect serve`, with its worker, for browser tests and benchmarks."""

import io
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import SystemRandom
from typing import TYPE_CHECKING, Any

import httpx
from PIL import Image, ImageDraw

if TYPE_CHECKING:
    from playwright.sync_api import Page

TRISELECT = str(Path(sys.executable).with_name("triselect"))
# Below every system's range for outgoing connections, so that a port stays free through a restart.
_ports = iter(SystemRandom().sample(range(10_000, 16_000, 2), 3000))
_claims = []
PASSWORD = "a long password"
MAKE_USER = """
import os
from django.contrib.auth.models import User
from rest_framework.authtoken.models import Token
name, admin = os.environ["NAME"], bool(os.environ["ADMIN"])
user = User.objects.create_user(
    name, name + "@example.org", os.environ["PASSWORD"], is_staff=admin, is_superuser=admin
)
print(Token.objects.create(user=user).key)
"""


def free_port() -> int:
    """This process holds the odd port above it, so that no other test process takes it too."""
    for port in _ports:
        with suppress(OSError):
            _claims.append(socket.create_server(("127.0.0.1", port + 1)))
            socket.create_server(("127.0.0.1", port)).close()
            return port
    raise OSError("No port is free.")


def wait_for(condition: Callable[[], Any], seconds: float = 180, pause: float = 0.1) -> Any:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(pause)
    return value


def clean_environment(**extra: str) -> dict[str, str]:
    """This process's environment, without what would steer a child to the tests' own set-up."""
    steering = (
        "DJANGO_SETTINGS_",
        "TRISELECT_",
        "DATABASE_",
        "REDIS_",
        "SITE_URL",
        "S3_",
        "EMAIL_",
        "AWS_",
        "LOG_",
        "SECRET_KEY",
    )
    kept = {name: value for name, value in os.environ.items() if not name.startswith(steering)}
    return kept | {"WORKER_THREADS": "2"} | extra


@dataclass
class Server:
    url: str
    data: Path
    log: Path
    env: dict[str, str]
    process: subprocess.Popen
    program: str = TRISELECT

    def run(self, *arguments: object, **env: str) -> subprocess.CompletedProcess[str]:
        """Runs a `triselect` command with this server's settings."""
        command = [self.program, *map(str, arguments)]
        return subprocess.run(command, env=self.env | env, capture_output=True, text=True)

    def shell(self, code: str, **env: str) -> str:
        """Runs Python with this server's settings and returns what it printed."""
        done = self.run("manage", "shell", "--no-imports", "-c", code, **env)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def new_user(self, name: str, admin: bool = False) -> httpx.Client:
        """An API client for a new account, whose password is PASSWORD."""
        key = self.shell(MAKE_USER, NAME=name, PASSWORD=PASSWORD, ADMIN="yes" * admin)
        return httpx.Client(
            base_url=self.url, headers={"Authorization": f"Token {key}"}, timeout=60
        )

    def is_healthy(self) -> bool | None:
        assert self.process.poll() is None, self.log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", verify=False).status_code == 200


def settled(api: httpx.Client, task_id: str, seconds: float = 120) -> Any:
    """The task's selection, once it takes in every photo."""

    def finished() -> Any:
        selection = api.get(f"/api/v1/tasks/{task_id}/selection/").json()
        return selection["status"] != "updating" and selection

    return wait_for(finished, seconds)


def sign_in(page: "Page", server: Server, name: str) -> None:
    page.goto(f"{server.url}/accounts/login/")
    page.fill("[name=login]", name)
    page.fill("[name=password]", PASSWORD)
    page.click("main [type=submit]")
    page.wait_for_url(f"{server.url}/")


@contextmanager
def serving(
    folder: Path | str, *options: str, program: str = TRISELECT, **env: str
) -> Iterator[Server]:
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    port, data, log = free_port(), folder / "data", folder / "server.log"
    with tile_stub() as tiles, log.open("a") as output:
        env = clean_environment(TRISELECT_DATA=str(data), TILE_URL=tiles, **env)
        process = subprocess.Popen(
            [program, "serve", "--port", str(port), *options],
            env=env,
            cwd=folder,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            server = Server(f"http://127.0.0.1:{port}", data, log, env, process, program)
            wait_for(server.is_healthy, 180)
            yield server
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@contextmanager
def tile_stub() -> Iterator[str]:
    """Serves one plain grid as every map tile, and yields the URL template."""
    image = Image.new("RGB", (256, 256), "#eef0ea")
    for offset in (0, 128):
        ImageDraw.Draw(image).line([offset, 0, offset, 256], "#e0e3da")
        ImageDraw.Draw(image).line([0, offset, 256, offset], "#e0e3da")
    tile = io.BytesIO()
    image.save(tile, "PNG")

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "image/png")
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(tile.getvalue())

        def log_message(self, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{{z}}/{{x}}/{{y}}.png"
        finally:
            server.shutdown()
