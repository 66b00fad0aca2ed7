"""How the time and memory of Stages I and II grow from 10,000 simulated records to 100,000.

python -m benchmarks.viewpoints_scale [--records 100000] [--seed 200]
"""

import argparse
import resource
import sys
from time import perf_counter

from benchmarks.viewpoints import simulated_records
from selection.pipeline import run_prefilter, run_viewpoints

REPEATS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description="Stages I and II at scale.")
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=200)
    args = parser.parse_args()
    counts = args.records // 10, args.records
    crowds = {count: simulated_records(count, args.seed) for count in counts}
    seconds = dict.fromkeys(counts, float("inf"))
    for _ in range(REPEATS):
        for count, (photos, task) in crowds.items():
            started = perf_counter()
            run_viewpoints(photos, task, run_prefilter(photos, task))
            seconds[count] = min(seconds[count], perf_counter() - started)

    unit = 1 if sys.platform == "darwin" else 1024
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
    print(f"Stages I and II on simulated records, best of {REPEATS}\n")
    print("| Records | Seconds |\n|---|---|")
    for count in counts:
        print(f"| {count:,} | {seconds[count]:.2f} |")
    growth = seconds[counts[1]] / seconds[counts[0]]
    print(f"\n10 times the records take {growth:.1f} times as long. Peak memory: {peak_mb:.0f} MB.")


if __name__ == "__main__":
    main()
