"""How `triselect select` grows from 2,000 simulated photos to 20,000, once all is in its cache.

python -m benchmarks.cached [--photos 20000] [--seed 100] [--folder DIR]
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from time import perf_counter

from benchmarks.scale import SIZE
from harness.live import TRISELECT
from selection.simulation import simulate_crowd

REPEATS = 3


def best_seconds(folder: Path) -> float:
    """The first run fills the cache, and is not counted."""
    command = [TRISELECT, "select", folder / "photos", "--task", folder / "task.json"]
    env, times = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}, []
    for _ in range(REPEATS + 1):
        started = perf_counter()
        subprocess.run(command, env=env, check=True, capture_output=True)
        times.append(perf_counter() - started)
    return min(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description="A cached selection at scale.")
    parser.add_argument("--photos", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--folder", type=Path, help="keep the crowds and their caches here")
    args = parser.parse_args()
    seconds = []
    print("| Photos | Whole process, s |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for count in (args.photos // 10, args.photos):
            folder = (args.folder or Path(scratch)) / f"cached-{count}-{args.seed}"
            if not (folder / "task.json").exists():
                crowd = simulate_crowd(count, args.seed, size=SIZE)
                crowd.save(folder / "photos")
                (folder / "task.json").write_text(json.dumps(crowd.task.to_json()))
            seconds.append(best_seconds(folder))
            print(f"| {count:,} | {seconds[-1]:.2f} |", flush=True)
    print(f"\n10 times the photos take {seconds[1] / seconds[0]:.1f} times as long.")


if __name__ == "__main__":
    main()
