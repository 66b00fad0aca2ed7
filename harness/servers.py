"""Private PostgreSQL, Redis and SeaweedFS servers on loopback, which a test may stop and start."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import boto3
import psycopg
import redis
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from harness import needs
from harness.live import free_port, wait_for

S3_KEYS = {"aws_access_key_id": "test", "aws_secret_access_key": "not-a-secret"}


class Daemon:
    """A command in a process group of its own."""

    def __init__(self, command: Iterable[object], log: Path, **options: Any) -> None:
        self.command, self.log, self.options = [str(each) for each in command], log, options
        self.process = None
        self.left_alone = threading.Lock()  # While this is held, nothing restarts it.

    def start(self) -> Self:
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, start_new_session=True, **self.options
            )
        wait_for(self._is_up)
        return self

    def answers(self) -> object:
        return True

    def send(self, signal_number: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal_number)

    def kill(self) -> None:
        if self.process and self.process.returncode is None:
            self.send(signal.SIGKILL)
            self.process.wait()

    def __enter__(self) -> Self:
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *error: object) -> None:
        self.kill()

    def _is_up(self) -> object:
        assert self.process.poll() is None, self.log.read_text()
        return self.answers()


class PostgreSQL(Daemon):
    def __init__(self, folder: Path, fsync: str = "off") -> None:
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), reverse=True)
        initdb = Path(needs.program("initdb", *debian))
        # It refuses to run as root.
        options = {"user": "nobody", "cwd": folder} if os.geteuid() == 0 else {}
        if options:
            shutil.chown(folder, "nobody")
        data, self.port = folder / "data", free_port()
        create = [initdb, data, "-U", "triselect", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run(create, check=True, capture_output=True, **options)
        command = [initdb.with_name("postgres"), "-D", data, "-p", self.port, "-k", ""]
        command += ["-c", f"fsync={fsync}"]
        super().__init__([*command, "-h", "127.0.0.1"], folder / "log", **options)

    def url(self, name: str = "postgres") -> str:
        return f"postgres://triselect@127.0.0.1:{self.port}/{name}"

    def run(self, statement: str) -> Any:
        with psycopg.connect(self.url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.description and cursor.fetchall()

    def new_database(self) -> str:
        name = f"site_{uuid4().hex}"
        self.run(f"CREATE DATABASE {name}")
        return self.url(name)

    def answers(self) -> object:
        with suppress(psycopg.OperationalError):
            return self.run("SELECT 1")

    def kill(self) -> None:
        """Its immediate shutdown: a crash, to be recovered from, that leaves no child behind."""
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()


class Redis(Daemon):
    def __init__(self, folder: Path) -> None:
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        self.client = redis.Redis.from_url(self.url)
        command = [needs.program("redis-server"), "--bind", "127.0.0.1", "--port", port]
        super().__init__([*command, "--save", ""], folder / "redis.log", cwd=folder)

    def answers(self) -> object:
        with suppress(redis.ConnectionError):
            return self.client.ping()


class SeaweedFS(Daemon):
    def __init__(self, folder: Path) -> None:
        key = {"accessKey": "test", "secretKey": S3_KEYS["aws_secret_access_key"]}
        identity = {"name": "test", "credentials": [key], "actions": ["Admin", "Read", "Write"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        command = [needs.program("weed"), f"-logdir={folder}", "server", f"-dir={folder}"]
        command += ["-s3", "-s3.config=s3.json"]
        command += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]
        command += ["-master.volumeSizeLimitMB=256", "-volume.max=100", "-volume.minFreeSpace=0"]
        command += ["-s3.port.iceberg=0", "-filer.localSocket=filer", "-s3.localSocket=s3"]
        ports = {
            f"{part}.port{kind}": free_port()
            for part in ("master", "volume", "filer", "s3")
            for kind in ("", ".grpc")
        }
        command += [f"-{name}={port}" for name, port in ports.items()]
        self.ports = list(ports.values())
        self.url = f"http://127.0.0.1:{ports['s3.port']}"
        self.client = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=self.url,
            config=Config(defaults_mode="legacy", retries={"total_max_attempts": 1}),
            **S3_KEYS,
        )
        super().__init__(command, folder / "weed.log", cwd=folder)

    def answers(self) -> object:
        with suppress(BotoCoreError, ClientError):
            if not self.client.list_buckets()["Buckets"]:
                self.client.create_bucket(Bucket="photos")
            return self.client.put_object(Bucket="photos", Key="probe", Body=b"probe")

    def kill(self) -> None:
        super().kill()
        for port in self.ports:  # No option moves these sockets.
            for socket in Path("/tmp").glob(f"seaweedfs-*-grpc-{port}.sock"):
                socket.unlink()

    def environment(self) -> dict[str, str]:
        """The settings of an install with a prefix of its own."""
        return {
            "S3_BUCKET": "photos",
            "S3_PREFIX": uuid4().hex,
            "S3_ENDPOINT_URL": self.url,
            "S3_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            **{name.upper(): value for name, value in S3_KEYS.items()},
        }


@contextmanager
def running(kind: type[Daemon], **options: str) -> Iterator[Any]:
    """In a folder of its own, since PostgreSQL's user may not enter pytest's."""
    with tempfile.TemporaryDirectory() as folder, kind(Path(folder), **options) as server:
        yield server


if __name__ == "__main__":
    # python -m harness.servers COMMAND... runs a command against a fresh PostgreSQL.
    with running(PostgreSQL) as postgresql:
        environment = os.environ | {"DATABASE_URL": postgresql.url()}
        sys.exit(subprocess.run(sys.argv[1:], env=environment).returncode)
