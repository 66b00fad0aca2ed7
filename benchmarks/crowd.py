"""The default method's coverage, junk and repeats on crowdbench.

python -m benchmarks.crowd CROWDBENCH PHOTOS [--seeds 0 1] [--cases DIR]

The method was tuned on the five scenes, with seeds 10 to 29. The left-out scenes need pycolmap.
"""

import argparse
import tempfile
from importlib.util import find_spec
from pathlib import Path
from statistics import mean

from benchmarks.crowd_cases import add_case_arguments, made_case, scenes
from selection.pipeline import select


def main() -> None:
    parser = argparse.ArgumentParser(description="The default method on crowdbench.")
    add_case_arguments(parser)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1])
    parser.add_argument("--lone-seeds", type=int, nargs="*", default=[0, 1, 2, 3, 4])
    args = parser.parse_args()
    runs = {
        "standard": (scenes(args), args.seeds, ()),
        "--no-gps": (scenes(args), args.seeds, ("--no-gps",)),
        "--lone": (["temple"] if args.lone_seeds else [], args.lone_seeds, ("--lone",)),
    }
    scratch = tempfile.TemporaryDirectory()
    if find_spec("pycolmap"):
        from benchmarks.left_out_scenes import left_out_scenes

        others = left_out_scenes(args.photos, (args.cases or Path(scratch.name)) / "scenes")
        runs["left out"] = list(others), args.seeds, ()
    else:
        print("The scenes left out of tuning need `pip install pycolmap`.\n")
    print("| Run | Scene | Cases | Coverage | Picks | Junk | Repeats | Far side kept |")
    print("|---" * 8 + "|")
    for run, (names, seeds, flags) in runs.items():
        everything = []
        for scene in names:
            scores = []
            for seed in seeds:
                with made_case(args, scene, seed, *flags) as case:
                    scores.append(case.score(select(case.photos(), case.task).selected))
            print_row(run, Path(scene).name, scores)
            everything += scores
        if len(names) > 1:
            print_row(run, "**all**", everything)


def print_row(run: str, scene: str, scores: list[dict[str, float]]) -> None:
    picks, junk, repeats, lone = (
        sum(each[name] for each in scores) for name in ("selected", "junk", "repeats", "lone_kept")
    )
    coverage = f"{mean(each['coverage'] for each in scores):.3f}"
    cells = run, scene, len(scores), coverage, picks, junk, repeats, lone if run == "--lone" else ""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
