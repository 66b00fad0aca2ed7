"""Whether the default method trusts real crowds' honest photos, and only those.

python -m benchmarks.real REALBENCH CROWDS [--seeds 0 30 31 32]

The method was tuned on seeds 0 to 6, without the subjects in `LEFT_OUT`.
"""

import argparse
import runpy
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks.crowd_cases import write_results

LEFT_OUT = ("beach", "hertford", "taj")


def main() -> None:
    parser = argparse.ArgumentParser(description="The default method on realbench.")
    parser.add_argument("realbench", type=Path, help="the folder that holds realbench.py")
    parser.add_argument("crowds", type=Path, help="a folder for each subject, and strangers/")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 30, 31, 32])
    args = parser.parse_args()
    realbench = runpy.run_path(args.realbench / "realbench.py")
    print("| Seed | Subjects | Cases | Trusted | Lost | Fooled | Junk picks |")
    print("|---" * 7 + "|")
    for seed in args.seeds:
        groups = defaultdict(list)
        with tempfile.TemporaryDirectory() as scratch:
            realbench["make"](args.crowds, Path(scratch), seed)
            write_results(Path(scratch))
            for case in Path(scratch).iterdir():
                for group in ("all", "left out" if case.name.endswith(LEFT_OUT) else "tuned"):
                    groups[group].append(realbench["score_case"](case))
        for group, cases in sorted(groups.items()):
            shares = (
                f"{mean(e[name] for e in cases):.3f}" for name in ("trusted", "lost", "fooled")
            )
            junk, picks = (sum(each[name] for each in cases) for name in ("junk", "picks"))
            cells = seed, group, len(cases), *shares, f"{junk} of {picks}"
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
