"""Real phone photos of neighbouring buildings, uploaded to a campaign with a task for each.

python -m benchmarks.campus CAMPUS

CAMPUS holds a folder for each building. It names no targets, so each pin is put where its
building's photos point, on average.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from harness.live import serving, settled
from selection import geo
from selection.folder import load_folder

RANGE_M = 40  # About how far people stand from a building to fit it in the frame.


def pin_of(building: Path) -> dict[str, float]:
    records = [each.record for each in load_folder(building)]
    aims = [geo.destination(each.position, each.heading_deg, RANGE_M) for each in records]
    return dict(zip(("lat", "lon"), geo.centre(np.array(aims)), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description="A campaign of real photos.")
    parser.add_argument("campus", type=Path)
    buildings = sorted(each for each in parser.parse_args().campus.iterdir() if each.is_dir())
    with tempfile.TemporaryDirectory() as scratch, serving(scratch) as server:
        api = server.new_user("benchmark")

        def post(path: str, **body: object) -> dict[str, str]:
            return api.post(f"/api/v1/{path}/", **body).raise_for_status().json()

        campaign = post("campaigns", json={"title": "Campus"})["id"]
        tasks = {
            each: post("tasks", json={"title": each.name, "campaign": campaign, **pin_of(each)})
            for each in buildings
        }
        for path in sorted(path for each in buildings for path in each.glob("*.jpg")):
            post(f"campaigns/{campaign}/photos", files={"file": (path.name, path.read_bytes())})
        print(
            "| Building | Its own photos | Others' | Outcomes | Unverified |\n" + "|---" * 5 + "|"
        )
        for building, task in tasks.items():
            settled(api, task["id"], 600)
            photos = api.get(f"/api/v1/tasks/{task['id']}/photos/").json()["results"]
            own = sum((building / each["file"]).exists() for each in photos)
            outcomes = Counter(each["outcome"] for each in photos)
            counts = ", ".join(f"{count} {name}" for name, count in sorted(outcomes.items()))
            unverified = sum(each["unverified"] for each in photos)
            print(f"| {building.name} | {own} | {len(photos) - own} | {counts} | {unverified} |")


if __name__ == "__main__":
    main()
