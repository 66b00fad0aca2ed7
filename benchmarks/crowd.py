"""The default method's coverage, junk and repeats on crowdbench.

python -m benchmarks.crowd CROWDBENCH PHOTOS [--seeds 0 1] [--cases DIR] [--peer-python PATH]

The method was tuned on the five scenes, with seeds 10 to 29. The left-out scenes need pycolmap.
Their truth differs from build to build, so the peer is scored on the same one.
"""

import argparse
import json
import subprocess
import tempfile
from importlib.util import find_spec
from pathlib import Path
from statistics import mean

from benchmarks.crowd_cases import Case, add_case_arguments, made_case, peer_command, scenes
from selection.pipeline import select


def main() -> None:
    parser = argparse.ArgumentParser(description="The default method on crowdbench.")
    add_case_arguments(parser)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1])
    parser.add_argument("--lone-seeds", type=int, nargs="*", default=[0, 1, 2, 3, 4])
    parser.add_argument("--peer-python", type=Path)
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
    print("| Run | Scene | Cases | Coverage | Peer's | Picks | Junk | Repeats | Far side kept |")
    print("|---" * 9 + "|")
    for run, (names, seeds, flags) in runs.items():
        everything = []
        for scene in names:
            scores = []
            for seed in seeds:
                with made_case(args, scene, seed, *flags) as case:
                    scores.append(case.score(select(case.photos(), case.task).selected))
                    if args.peer_python and not flags:
                        scores[-1]["peer"] = case.score(peer_picks(args, case))["coverage"]
            print_row(run, Path(scene).name, scores)
            everything += scores
        if len(names) > 1:
            print_row(run, "**all**", everything)


def peer_picks(args: argparse.Namespace, case: Case) -> list[str]:
    result = case.folder / "peer.json"
    command = peer_command(args, case.folder / "photos", f"--task={case.folder}/task.json")
    subprocess.run([*command, result], check=True, capture_output=True)
    return json.loads(result.read_text())["selected"]


def print_row(run: str, scene: str, scores: list[dict[str, float]]) -> None:
    picks, junk, repeats, lone = (
        sum(each[name] for each in scores) for name in ("selected", "junk", "repeats", "lone_kept")
    )
    means = (
        f"{mean(each[name] for each in scores):.3f}" if name in scores[0] else ""
        for name in ("coverage", "peer")
    )
    cells = run, scene, len(scores), *means, picks, junk, repeats, lone if run == "--lone" else ""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
