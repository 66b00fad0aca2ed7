"""Runs the benchmarks in turn: python -m benchmarks SHARED [NAME...] [--peer-python PATH]"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path


def commands(shared: Path, scratch: Path, peer_python: Path | None) -> dict[str, list[object]]:
    photos = shared / "photos"
    cases = [shared / "crowdbench", photos, "--cases", scratch / "cases"]
    real_photos = [photos / "scenes", photos / "drone-originals", shared / "intake" / "devices"]
    return {
        "real": [shared / "realbench", photos / "crowds"],
        "pitfalls": [shared / "crowdbench", photos],
        "campus": [photos / "campus"],
        "crowd": cases,
        "coil": [photos / "coil"],
        "speed": [*cases, *(["--peer-python", peer_python] if peer_python else [])],
        "scale": [],
        "cached": [],
        "viewpoints": [],
        "viewpoints_scale": [],
        "methods": cases,
        "reconstruction": cases,
        "alignment": [photos / "crowds"],
        "changes": [shared / "crowdbench", photos],
        "inspect_speed": real_photos,
        "phone": [photos / "drone-originals"],
        "results_page": [scratch / "site"],
        "interfaces": [scratch / "site"],
        "streets": [shared],
        "shapes": [shared],
        "findings": [scratch],
        "blur": [shared],
        "basemaps": [shared],
        "board": [scratch],
        "campaign": [scratch],
        "export_stream": [scratch],
        "load": [scratch],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "shared", type=Path, help="holds realbench/, crowdbench/, photos/ and intake/"
    )
    parser.add_argument("names", nargs="*", help="the benchmarks to run; by default all")
    parser.add_argument("--peer-python", type=Path, help="a Python with torch and transformers")
    options = parser.parse_intermixed_args()
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        known = commands(options.shared.resolve(), Path(scratch), options.peer_python)
        if unknown := set(options.names) - set(known):
            parser.error(f"no benchmark {', '.join(unknown)}; there are {', '.join(known)}")
        for name in options.names or known:
            print(f"\n## {name}\n", flush=True)
            command = [sys.executable, "-m", f"benchmarks.{name}", *map(str, known[name])]
            if subprocess.run(command).returncode:
                failed.append(name)
    if failed:
        sys.exit(f"These did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    main()
