"""Every method's coverage, junk and time on crowdbench.

python -m benchmarks.methods CROWDBENCH PHOTOS [--seeds 0 1] [--no-gps] [--cases DIR]

The paper method's σ and τ were chosen on seed 10.
"""

import argparse
from collections import defaultdict
from itertools import product
from statistics import mean
from time import perf_counter

from benchmarks.crowd_cases import add_case_arguments, made_case, scenes
from selection.bench.comparison import Comparison
from selection.methods.catalogue import BUILT_IN


def main() -> None:
    parser = argparse.ArgumentParser(description="Every method on crowdbench.")
    add_case_arguments(parser)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1])
    parser.add_argument("--no-gps", action="store_true")
    args = parser.parse_args()
    cases = list(product(scenes(args), args.seeds))
    scores = defaultdict(list)
    for scene, seed in cases:
        with made_case(args, scene, seed, *["--no-gps"] * args.no_gps) as case:
            started = perf_counter()
            photos = case.photos()
            comparison = Comparison(photos, case.task, reading_seconds=perf_counter() - started)
            runs, _ = comparison.run_each(list(BUILT_IN))
            for run in runs:
                score = case.score(run.selection.selected)
                scores[run.task.method].append(score | {"seconds": run.seconds})

    print(f"Means of {len(cases)} cases. Seconds include reading the folder, with no cache.\n")
    print("| Method | Coverage | Picks | Junk | Repeats | Seconds |")
    print("|---" * 6 + "|")
    for method, rows in scores.items():
        names = ("coverage", "selected", "junk", "repeats", "seconds")
        cells = (f"{mean(row[name] for row in rows):.2f}" for name in names)
        print(f"| `{method}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
