"""Streams a very large ZIP export through the real server, watching its memory.

    python -m benchmarks.export_stream FOLDER [--gigabytes 5] [--photos 1000]

Each original is a small JPEG of its own, padded with zeros. The padding is a hole in the file, and
so it is in the download, so little disk is used. A scratch folder in FOLDER is removed afterwards.
"""

import argparse
import hashlib
import json
import shutil
import tempfile
import time
import zipfile
from pathlib import Path

import httpx
import psutil

from harness.live import Server, serving

MEGABYTE = 1_000_000
CHUNK_BYTES = 1 << 18
SEED = "from benchmarks.export_stream import seed; seed({task_id!r}, {count}, {size_bytes})"


def seed(task_id: str, count: int, size_bytes: int) -> None:
    """Runs inside the server's Django."""
    from django.core.files.storage import default_storage

    from harness.photo_files import photo_bytes
    from tasks_app.models import Photo

    photos = []
    for number in range(count):
        photo = Photo(task_id=task_id, file=f"DJI_{number % 999:04}.JPG", format="jpeg")
        name = f"originals/{photo.pk.hex[:2]}/{photo.pk.hex}-padded.jpeg"
        path = Path(default_storage.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w+b") as file:
            file.write(photo_bytes(number, size=(64, 48)))
            file.truncate(size_bytes)
            file.seek(0)
            photo.sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        photo.original, photo.size_bytes, photo.is_ready = name, size_bytes, True
        photos.append(photo)
    Photo.objects.bulk_create(photos)


def web_process(server: Server) -> psutil.Process:
    root, port = psutil.Process(server.process.pid), httpx.URL(server.url).port
    return next(
        each
        for each in (*root.children(recursive=True), root)
        if any(link.laddr.port == port for link in each.net_connections())
    )


def download(api: httpx.Client, url: str, path: Path, web: psutil.Process) -> dict[str, float]:
    zeros, peak, started = bytes(CHUNK_BYTES), 0, time.perf_counter()
    with api.stream("GET", url) as response, path.open("wb") as file:
        response.raise_for_status()
        for number, chunk in enumerate(response.iter_bytes(CHUNK_BYTES)):
            if number == 0:
                first_byte = time.perf_counter() - started
            if number == 100:
                time.sleep(3)  # A stalled client must not make the server pile the archive up.
            if chunk == zeros:
                file.seek(CHUNK_BYTES, 1)
            else:
                file.write(chunk)
            peak = max(peak, web.memory_info().rss)
    return {"first_byte": first_byte, "seconds": time.perf_counter() - started, "peak": peak}


def right_checksums(path: Path) -> int:
    with zipfile.ZipFile(path) as archive:
        right = 0
        for photo in json.loads(archive.read("manifest.json"))["photos"]:
            with archive.open(photo["path"]) as member:
                right += hashlib.file_digest(member, "sha256").hexdigest() == photo["sha256"]
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--gigabytes", type=float, default=5)
    parser.add_argument("--photos", type=int, default=1000)
    options = parser.parse_args()
    total_bytes = round(options.gigabytes * 1000 * MEGABYTE)
    options.folder.mkdir(parents=True, exist_ok=True)
    if shutil.disk_usage(options.folder).free < 2.2 * total_bytes:
        parser.error("too little free disk, should this file system not keep holes")

    with (
        tempfile.TemporaryDirectory(dir=options.folder) as scratch,
        serving(scratch, PYTHONPATH=str(Path(__file__).parents[1])) as server,
    ):
        api, web = server.new_user("benchmark"), web_process(server)
        # By way of an import, which leaves the process as large as it is in use.
        campaign = api.post("/api/v1/campaigns/", json={"title": "Large"}).json()["id"]
        files = {"file": ("list.csv", "title,lat,lon\nCafé,1,2".encode("cp1252"))}
        imported = api.post(f"/api/v1/campaigns/{campaign}/import/", files=files)
        task_id = imported.json()["rows"][0]["id"]
        size_bytes = total_bytes // options.photos
        server.shell(SEED.format(task_id=task_id, count=options.photos, size_bytes=size_bytes))
        before, path = web.memory_info().rss, Path(scratch, "export.zip")
        cpu_before = sum(web.cpu_times()[:2])
        took = download(api, f"/api/v1/tasks/{task_id}/export/zip/?photos=all", path, web)
        cpu_seconds = sum(web.cpu_times()[:2]) - cpu_before
        right = right_checksums(path)
        print(f"Archive          {path.stat().st_size / MEGABYTE:,.0f} MB")
        print(f"First byte       {took['first_byte']:.2f} s")
        print(f"Whole download   {took['seconds']:.1f} s, with a stall of 3 s")
        print(f"Server CPU       {cpu_seconds:.1f} s")
        print(f"Web process      {before / MEGABYTE:.0f} MB before")
        print(f"                 {took['peak'] / MEGABYTE:.0f} MB at most")
        print(f"Checksums right  {right:,} of {options.photos:,}")
    raise SystemExit(right != options.photos)


if __name__ == "__main__":
    main()
