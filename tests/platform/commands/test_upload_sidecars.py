"""`triselect upload` with sidecars and a track, against the real server."""

import subprocess

from harness.live import TRISELECT, clean_environment
from harness.photo_files import gpx_track, photo_bytes, xmp_sidecar
from selection.geo import destination
from tests.support.web import TARGET


def test_sidecars_and_a_track_go_with_their_photos(server, tmp_path):
    requester, place = server.new_user("sidecars"), destination(TARGET, 90, 40)
    settings = {"title": "Tower", "lat": TARGET[0], "lon": TARGET[1], "radius_m": 100}
    task = requester.post("/api/v1/tasks/", json=settings).json()
    files = {
        "100/a.jpg": photo_bytes(1),
        "100/a.jpg.xmp": xmp_sidecar(*place),
        "101/a.jpg": photo_bytes(2, taken_at="2026-03-14T10:30"),
        "101/b.jpg": photo_bytes(3),
        "101/b.xmp": b"",
        "walk.gpx": gpx_track(("2026-03-14T02:30:10Z", *place)),
    }
    card = tmp_path / "card"
    for name, content in files.items():
        (card / name).parent.mkdir(parents=True, exist_ok=True)
        (card / name).write_bytes(content)
    command = [TRISELECT, "upload", card, "--to", task["join_url"], "--metadata", card / "walk.gpx"]
    env = clean_environment(XDG_STATE_HOME=str(tmp_path / "state"))
    said = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout
    assert "101/b.xmp was not used" in said and "2 photos got values" in said
    assert "a.jpg" not in said and "b.jpg: The photo does not say where" in said
    rows = requester.get(f"/api/v1/tasks/{task['id']}/photos/").json()["results"]
    sources = {row["file"]: row["sources"].get("lat") for row in rows}
    assert sources == {"100/a.jpg": "sidecar", "101/a.jpg": "track", "101/b.jpg": None}
