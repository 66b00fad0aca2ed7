"""How evenly the picks go round COIL's objects, from pixels alone.

python -m benchmarks.coil COIL [--budget 10]

COIL holds a folder for each object, with the angle at the end of each file's name.
"""

import argparse
from pathlib import Path
from statistics import mean

import numpy as np

from selection import select_folder


def main() -> None:
    parser = argparse.ArgumentParser(description="The largest gap between picks on COIL.")
    parser.add_argument("coil", type=Path)
    parser.add_argument("--budget", type=int, default=10)
    args = parser.parse_args()
    print("| Object | Picks | Largest gap |\n|---|---|---|")
    gaps = []
    for folder in sorted(each for each in args.coil.iterdir() if each.is_dir()):
        selected = select_folder(folder, budget=args.budget).selected
        angles = sorted(int(Path(name).stem.rpartition("_")[2]) for name in selected)
        gaps.append(int(np.diff([*angles, angles[0] + 360]).max()))
        print(f"| {folder.name} | {len(angles)} | {gaps[-1]}° |", flush=True)
    print(f"| **mean** | | {mean(gaps):.1f}° |")


if __name__ == "__main__":
    main()
