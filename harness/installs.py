"""Whole installs to break: the embedded one, and the compose file's commands outside Docker."""

import os
import pwd
import shlex
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
import psutil
import pytest
import yaml

from harness import needs
from harness.live import TRISELECT, Server, clean_environment, free_port, serving, wait_for
from harness.servers import Daemon, PostgreSQL, Redis

ROOT = Path(__file__).parents[1]
DEPLOY = ROOT / "platform" / "deploy"
SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]


@dataclass
class Install:
    server: Server
    api: httpx.Client
    folder: Path
    daemons: Sequence[Daemon] = ()
    postgresql: PostgreSQL | None = None
    redis: Redis | None = None

    def processes(self, role: str) -> list[psutil.Process]:
        if self.daemons:
            return [
                psutil.Process(each.process.pid) for each in self.daemons if role in each.command
            ]
        children = psutil.Process(self.server.process.pid).children()
        return [each for each in children if f"triselect.commands.{role}" in each.cmdline()]

    def kill(self, role: str) -> None:
        def killed() -> object:
            with suppress(psutil.NoSuchProcess):
                return [each.kill() for each in self.processes(role)]

        wait_for(killed)

    @contextmanager
    def stopped(self, role: str) -> Iterator[None]:
        (daemon,) = (each for each in self.daemons if role in each.command)
        with daemon.left_alone:
            daemon.kill()
            yield


def traps_in(folder: Path) -> dict[str, str]:
    return {
        "DJANGO_SETTINGS_MODULE": "harness.trap_settings",
        "PYTHONPATH": str(ROOT),
        "TRAPS": str(folder),
    }


@contextmanager
def embedded(folder: Path, **options: Any) -> Iterator[Install]:
    with serving(folder, **options) as server, server.new_user("owner") as api:
        yield Install(server, api, folder)


@contextmanager
def deployed(
    folder: Path,
    postgresql: PostgreSQL,
    redis: Redis,
    workers: int = 2,
    program: str = TRISELECT,
    **env: str,
) -> Iterator[Install]:
    """Each role has a data folder of its own when the files are in S3, as on separate machines."""
    port, log = free_port(), folder / "server.log"
    url = f"http://127.0.0.1:{port}"
    given = {"DATABASE_URL": postgresql.new_database(), "REDIS_URL": redis.url, "SITE_URL": url}
    env = clean_environment(TRISELECT_DATA=str(folder / "data"), LOG_FORMAT="json") | given | env
    local = {"0.0.0.0": "127.0.0.1", "8000": port}

    def daemon(role: str, name: str) -> Daemon:
        own = {"TRISELECT_DATA": str(folder / name)} if "S3_BUCKET" in env else {}
        command = [program, *(local.get(each, each) for each in SERVICES[role]["command"])]
        return Daemon(command, log, env=env | own, cwd=folder)

    with ExitStack() as stack:
        web = stack.enter_context(daemon("web", "data"))
        wait_for(lambda: status_of(f"{url}/readyz") == 200, 180)
        others = [daemon("scheduler", "scheduler")]
        others += [daemon("worker", f"worker-{number}") for number in range(workers)]
        daemons = [web, *map(stack.enter_context, others)]
        stack.enter_context(restarting(daemons))
        wait_for(lambda: status_of(f"{url}/healthz") == (200 if workers else 503), 180)
        server = Server(url, folder / "data", log, env, web.process, program)
        api = stack.enter_context(server.new_user("owner"))
        yield Install(server, api, folder, daemons, postgresql, redis)


@contextmanager
def restarting(daemons: Sequence[Daemon]) -> Iterator[None]:
    """What `restart: unless-stopped` does."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            for each in daemons:
                with each.left_alone:
                    if each.process.poll() is not None:
                        each.start()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def status_of(url: str) -> int | None:
    with suppress(httpx.TransportError):
        return httpx.get(url, timeout=30, verify=False).status_code


@dataclass
class SmallDisk:
    """`program` runs `triselect` where the disk is mounted; `path` reaches it from here."""

    program: str
    path: Path
    enter: list[str]

    def fill(self, leaving: int = 0) -> None:
        with suppress(OSError), (self.path / "filler").open("ab", buffering=0) as filler:
            while psutil.disk_usage(str(self.path)).free > leaving:
                filler.write(bytes(4096))

    def clear(self) -> None:
        (self.path / "filler").unlink()


@contextmanager
def small_disk(folder: Path, megabytes: int = 64) -> Iterator[SmallDisk]:
    """A file system in memory at folder/data, which only `program` sees."""
    unshare, nsenter = needs.program("unshare"), needs.program("nsenter")
    as_root = os.geteuid() == 0
    data, program = folder / "data", folder / "triselect"
    data.mkdir()
    script = f'mount -t tmpfs -o size={megabytes}m none "$0" && echo mounted && read line'
    command = [unshare, "-m" if as_root else "-rm", "sh", "-c", script, data]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("needs a mount namespace")
        enter = [nsenter, f"--target={holder.pid}", "--mount"]
        enter += [] if as_root else ["--user", "--preserve-credentials"]
        launch = shlex.join([*enter, "env", f"TMPDIR={data}", TRISELECT])
        program.write_text(f'#!/bin/sh\nexec {launch} "$@"\n')
        program.chmod(0o700)
        yield SmallDisk(str(program), Path(f"/proc/{holder.pid}/root{data}"), enter)


@contextmanager
def postgresql_on_a_small_disk() -> Iterator[tuple[PostgreSQL, SmallDisk]]:
    """Its tables are on the small disk. Its write-ahead log is not: without that, it stops."""
    if os.geteuid() != 0:
        pytest.skip("needs root, to mount a disk for another user")
    with tempfile.TemporaryDirectory() as name, small_disk(Path(name)) as disk:
        folder = Path(name)
        (folder / "server").mkdir()
        folder.chmod(0o755)
        shutil.chown(disk.path, "nobody")
        server = PostgreSQL(folder / "server")
        nobody = pwd.getpwnam(server.options.pop("user"))
        server.command[:0] = [*disk.enter, f"--setuid={nobody.pw_uid}"]
        with server:
            server.run(f"CREATE TABLESPACE small LOCATION '{folder / 'data'}'")
            server.run("ALTER ROLE triselect SET default_tablespace = small")
            yield server, disk
