"""Runs the benchmarks in turn, at a usual size and ten times it.

python -m benchmarks SHARED [NAME...] [--peer-python PATH] [--keep DIR]

Run alone, a benchmark takes larger sizes and more repeats.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter


def commands(shared: Path, scratch: Path, peer_python: Path | None) -> dict[str, list[object]]:
    photos = shared / "photos"
    cases = [shared / "crowdbench", photos, "--cases", scratch / "cases"]
    real_photos = [photos / "scenes", photos / "drone-originals", shared / "intake" / "devices"]
    peer = ["--peer-python", peer_python] if peer_python else []
    site = [scratch / "site", "--photos", 200, 2000]
    return {
        "real": [shared / "realbench", photos / "crowds"],
        "pitfalls": [shared / "crowdbench", photos],
        "campus": [photos / "campus"],
        "crowd": [*cases, *peer],
        "coil": [photos / "coil"],
        "speed": [*cases, *peer, "--repeats", 2, "--skip-sift"],
        "scale": ["--warm", 2000, "--folder", scratch],
        "cached": ["--photos", 5000, "--folder", scratch],
        "viewpoints": [],
        "viewpoints_scale": [],
        "methods": cases,
        "reconstruction": cases,
        "alignment": [photos / "crowds"],
        "changes": [shared / "crowdbench", photos],
        "inspect_speed": real_photos,
        "phone": [photos / "drone-originals"],
        "results_page": site,
        "interfaces": site,
        "streets": [shared],
        "shapes": [shared],
        "findings": [scratch],
        "blur": [shared],
        "basemaps": [shared],
        "board": [scratch],
        "campaign": [scratch],
        "export_stream": [scratch],
        "load": [scratch, "--repeats", 1],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "shared", type=Path, help="holds realbench/, crowdbench/, photos/ and intake/"
    )
    parser.add_argument("names", nargs="*", help="the benchmarks to run; by default all")
    parser.add_argument("--peer-python", type=Path, help="a Python with torch and transformers")
    parser.add_argument("--keep", type=Path, help="keep simulated inputs here, and reuse them")
    options = parser.parse_intermixed_args()
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        inputs = (options.keep or Path(scratch)).resolve()
        inputs.mkdir(parents=True, exist_ok=True)
        known = commands(options.shared.resolve(), inputs, options.peer_python)
        if unknown := set(options.names) - set(known):
            parser.error(f"no benchmark {', '.join(unknown)}; there are {', '.join(known)}")
        for name in options.names or known:
            print(f"\n## {name}\n", flush=True)
            command = [sys.executable, "-m", f"benchmarks.{name}", *map(str, known[name])]
            started = perf_counter()
            if subprocess.run(command).returncode:
                failed.append(name)
            print(f"\n{name} took {perf_counter() - started:.0f} s.", flush=True)
    if failed:
        sys.exit(f"These did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    main()
