"""`triselect inspect --json` against one `exiftool -json -n` call, on the same files.

python -m benchmarks.inspect_speed FOLDER... [--photos 2000] [--rounds 3]
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from selection.folder import find_photos


def timed(command: list[str], folder: Path, photos: int) -> tuple[float, float]:
    """Seconds on the clock and on the CPU, start-up included."""
    cpu_before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    output = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    seconds = time.perf_counter() - start
    if len(json.loads(output)) != photos:
        raise SystemExit(f"{command[0]} did not list every photo")
    return seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu_before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument(
        "--photos", type=int, default=2000, help="the photos repeat to make this many"
    )
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    sources = [path.resolve() for folder in options.folders for path in find_photos(folder)]
    with tempfile.TemporaryDirectory() as scratch:
        names = []
        for index, source in enumerate(islice(cycle(sources), options.photos)):
            names.append(f"{index}{source.suffix}")
            Path(scratch, names[-1]).symlink_to(source)
        commands = {
            "triselect": [str(Path(sys.executable).with_name("triselect")), "inspect", "--json"],
            "exiftool": ["exiftool", "-json", "-n"],
        }
        rounds = [
            [timed(command + names, Path(scratch), len(names)) for command in commands.values()]
            for _ in range(options.rounds)
        ]
    print(f"{len(names)} files from {len(sources)} photos, median of {options.rounds} rounds")
    for at, kind in enumerate(("clock", "CPU")):
        ours, theirs = (statistics.median(each[tool][at] for each in rounds) for tool in (0, 1))
        print(f"{kind}: triselect {ours:.2f} s, exiftool {theirs:.2f} s, ratio {theirs / ours:.1f}")


if __name__ == "__main__":
    main()
