"""Whether a monthly station picks one photo for each month, and what party walls cost.

python -m benchmarks.shapes SHARED
"""

import argparse
import csv
import json
import subprocess
import tempfile
import time
from pathlib import Path

from harness.live import TRISELECT, Server, serving, settled
from selection.party_walls import party_walls
from selection.plane import Plane
from selection.shapes import read_shape

# The photos have no position, so any place in the zone of their dates will do.
STATION = {"lat": 51.5, "lon": 0, "heading_deg": 180}
TASK = {"title": "Post", "station": STATION, "purpose": "time-series", "period": "month"}
HOUSES, HOUSES_IN_A_ROW = 5000, 10


def main() -> None:
    parser = argparse.ArgumentParser(description="Stations on real photo posts, and party walls.")
    parser.add_argument("shared", type=Path, help="the folder that holds photos/crowds")
    crowds = parser.parse_args().shared / "photos" / "crowds"
    print(f"Party walls of {HOUSES:,} terraced houses: {_party_walls_s():.1f} s of CPU\n")
    print("| Post | Photos | Months | Through | Picks | Months with a pick |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch, serving(scratch) as server:
        for folder in (crowds / "beach", crowds / "circle"):
            with (folder / "dates.csv").open() as table:
                taken = {row["file"]: row["taken_at"] for row in csv.DictReader(table)}
            months = {name: moment[:7] for name, moment in taken.items()}
            ways = {
                "`select`": _by_command(folder, Path(scratch)),
                "the site": _by_site(folder, taken, server),
            }
            for way, picks in ways.items():
                cells = folder.name, len(taken), len(set(months.values())), way, len(picks)
                print("|", " | ".join(map(str, cells)), "|", len({months[e] for e in picks}), "|")


def _by_command(folder: Path, scratch: Path) -> list[str]:
    task, result = scratch / "task.json", scratch / "result.json"
    task.write_text(json.dumps(TASK))
    options = ["--task", task, "--metadata", folder / "dates.csv", "--json", result]
    subprocess.run([TRISELECT, "select", folder, *options], check=True, capture_output=True)
    return json.loads(result.read_text())["selected"]


def _by_site(folder: Path, taken: dict[str, str], server: Server) -> list[str]:
    api = server.new_user(folder.name)
    task_id = api.post("/api/v1/tasks/", json=TASK).json()["id"]
    for name, moment in taken.items():
        files = {"file": (name, (folder / name).read_bytes())}
        photo = api.post(f"/api/v1/tasks/{task_id}/photos/", files=files).json()
        api.patch(f"/api/v1/photos/{photo['id']}/", json={"taken_at": moment}).raise_for_status()
    return settled(api, task_id, 600)["selected"]


def _party_walls_s() -> float:
    plane, shapes = Plane((43.77, 11.25)), []
    for house in range(HOUSES):
        row, number = divmod(house, HOUSES_IN_A_ROW)
        x, y = 100 * (row % 20) + 8 * number, 30 * (row // 20)
        corners = [(x, y), (x + 8, y), (x + 8, y + 12), (x + 3, y + 12.4), (x, y + 12)]
        ring = [plane.point(*corner)[::-1] for corner in corners]
        shapes.append(read_shape({"type": "Polygon", "coordinates": [ring]}))
    started = time.process_time()
    party_walls([(shape.label, shape) for shape in shapes])
    return time.process_time() - started


if __name__ == "__main__":
    main()
