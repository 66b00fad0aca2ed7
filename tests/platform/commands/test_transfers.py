"""Uploads against the real server: tus clients, cut connections and `triselect upload`."""

import hashlib
import socket
import ssl
import subprocess
from uuid import uuid4

import httpx
import pytest
from tusclient.client import TusClient

from harness.live import TRISELECT, clean_environment, free_port, settled, wait_for
from tests.support.web import TARGET, photo_at

TUS = {"Tus-Resumable": "1.0.0"}


@pytest.fixture(scope="module")
def requester(server):
    return server.new_user("transfers")


@pytest.fixture
def task(requester):
    values = {"title": "Tower", "lat": TARGET[0], "lon": TARGET[1], "radius_m": 500}
    return requester.post("/api/v1/tasks/", json=values).json()


def stored(requester, task):
    rows = requester.get(f"/api/v1/tasks/{task['id']}/photos/").json()["results"]
    return {row["file"]: row["sha256"] for row in rows}


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def test_the_tuspy_client_works(server, requester, task, tmp_path):
    path = tmp_path / "north.jpg"
    path.write_bytes(photo_at(0))
    client = TusClient(
        f"{server.url}/api/v1/tasks/{task['id']}/uploads/",
        headers={"Authorization": requester.headers["Authorization"]},
    )
    first = client.uploader(str(path), chunk_size=10_000, metadata={"filename": path.name})
    first.upload(stop_at=20_000)
    resumed = client.uploader(str(path), url=first.url, chunk_size=30_000)
    assert resumed.offset == 20_000
    resumed.upload()
    assert stored(requester, task) == {"north.jpg": sha256(path.read_bytes())}


def test_a_request_cut_midway_keeps_what_arrived(requester, task):
    content = photo_at(90)
    headers = TUS | {"Upload-Length": str(len(content))}
    url = requester.post(f"/api/v1/tasks/{task['id']}/uploads/", headers=headers).headers[
        "Location"
    ]
    piece = TUS | {"Content-Type": "application/offset+octet-stream"}
    lines = piece | {
        "Host": "127.0.0.1",
        "Authorization": requester.headers["Authorization"],
        "Upload-Offset": 0,
        "Content-Length": len(content),
        "Expect": "100-continue",
    }
    head = "".join(f"{name}: {value}\r\n" for name, value in lines.items())
    with socket.create_connection(("127.0.0.1", httpx.URL(url).port)) as connection:
        connection.sendall(f"PATCH {httpx.URL(url).path} HTTP/1.1\r\n{head}\r\n".encode())
        assert b"100" in connection.recv(100)
        connection.sendall(content[:25_000])
        requester.get("/healthz")  # The server has read those bytes by the time that it answers.
    offset = wait_for(lambda: int(requester.head(url, headers=TUS).headers["Upload-Offset"]))
    assert offset == 25_000
    requester.patch(url, headers=piece | {"Upload-Offset": "25000"}, content=content[offset:])
    assert list(stored(requester, task).values()) == [sha256(content)]


def test_an_oversized_body_is_refused_before_it_is_sent(server, task):
    request = (
        f"POST /api/v1/tasks/{task['id']}/photos/ HTTP/1.1\r\n"
        "Host: 127.0.0.1\r\nContent-Length: 900000000\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", httpx.URL(server.url).port)) as connection:
        connection.sendall(request.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_the_upload_command_sends_a_card_and_carries_on(requester, task, tmp_path):
    card = {
        "100MEDIA/DJI_0001.JPG": photo_at(0),
        "101MEDIA/DJI_0001.JPG": photo_at(90) + bytes(9_000_000),
        "far.jpg": photo_at(180, 640),
    }
    for name, content in (card | {"broken.jpg": photo_at(270)[:5000]}).items():
        (tmp_path / "card" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "card" / name).write_bytes(content)

    def run(link=task["join_url"]):
        command = [TRISELECT, "upload", tmp_path / "card", "--to", link]
        env = clean_environment(XDG_STATE_HOME=str(tmp_path / "state"))
        return subprocess.run(command, env=env, capture_output=True, text=True)

    first = run()
    assert "far.jpg: Taken 640 m from the target; the limit is 500 m" in first.stdout
    assert "broken.jpg: The file is cut short" in first.stdout
    assert (first.returncode, first.stdout.splitlines()[-1]) == (
        1,
        "3 sent, 0 already there, 1 refused.",
    )
    assert "0 sent, 3 already there" in run().stdout
    assert stored(requester, task) == {name: sha256(content) for name, content in card.items()}
    assert len(settled(requester, task["id"])["selected"]) == 2
    assert "not valid any more" in run(f"{requester.base_url}/join/{uuid4().hex}/").stderr


def test_lan_serves_https_with_its_own_certificate(tmp_path):
    port, log = free_port(), tmp_path / "log"
    command = [TRISELECT, "serve", "--lan", "--port", str(port), "--data", tmp_path / "data"]
    with (
        log.open("w") as output,
        subprocess.Popen(command, env=clean_environment(), stdout=output) as server,
    ):
        try:
            wait_for(lambda: "█" in log.read_text())
            trust = ssl.create_default_context(cafile=tmp_path / "data" / "lan-certificate.pem")
            assert httpx.get(f"https://127.0.0.1:{port}/healthz", verify=trust).status_code == 200
            assert "running at https://" in log.read_text()
        finally:
            server.terminate()
    assert server.returncode == 0
