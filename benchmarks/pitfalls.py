"""How many of crowdbench's pitfalls the default method holds.

python -m benchmarks.pitfalls CROWDBENCH PHOTOS [--seeds 0 30]

The method was tuned on the standard scenes, with seeds 0, 1 and 20.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.crowd_cases import add_case_arguments, write_results

# A scene, and the one that plays the wrong building.
STANDARD = [("temple", "gate"), ("castle", "gate"), ("gate", "castle")]
OTHERS = [("temple", "castle"), ("castle", "temple"), ("lewis", "mirafiori")]


def main() -> None:
    parser = argparse.ArgumentParser(description="The default method on the pitfalls.")
    add_case_arguments(parser)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 30])
    args = parser.parse_args()
    script = [sys.executable, args.crowdbench / "pitfalls.py"]
    print("| Run | Seed | Scene | Wrong building | Result |\n" + "|---" * 5 + "|")
    for run, pairs in (("standard", STANDARD), ("others", OTHERS)):
        for seed, pair in ((seed, pair) for seed in args.seeds for pair in pairs):
            sources = [*(args.photos / "scenes" / name for name in pair), args.photos / "off-topic"]
            with tempfile.TemporaryDirectory() as out:
                subprocess.run([*script, "make", *sources, out, f"--seed={seed}"], check=True)
                write_results(Path(out))
                said = subprocess.run([*script, "check", out], capture_output=True, text=True)
            *cases, total = (" ".join(line.split()) for line in said.stdout.splitlines())
            result = "; ".join([total, *(each for each in cases if not each.endswith("holds"))])
            print(f"| {run} | {seed} | {' | '.join(pair)} | {result} |", flush=True)


if __name__ == "__main__":
    main()
