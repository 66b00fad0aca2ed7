"""Whether COLMAP can build one model from the 3D purpose's picks. Needs pycolmap.

python -m benchmarks.reconstruction CROWDBENCH PHOTOS [--seeds 0 1] [--budget N] [--cases DIR]
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import pycolmap

from benchmarks.crowd_cases import add_case_arguments, made_case
from selection.pipeline import select
from selection.task import Purpose


def registered(folder: Path, names: list[str]) -> set[str]:
    """The photos in COLMAP's largest model, with its default settings."""
    with tempfile.TemporaryDirectory() as scratch:
        database = Path(scratch, "features.db")
        pycolmap.extract_features(database, folder, image_names=names)
        pycolmap.match_exhaustive(database)
        models = pycolmap.incremental_mapping(database, folder, scratch).values()
    found = ({model.images[each].name for each in model.reg_image_ids()} for model in models)
    return max(found, key=len, default=set())


def main() -> None:
    parser = argparse.ArgumentParser(description="COLMAP on the 3D purpose's picks.")
    add_case_arguments(parser)
    parser.add_argument("--scenes", nargs="+", default=["castle", "temple"])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1])
    parser.add_argument("--budget", type=int, help="by default the method decides")
    args = parser.parse_args()
    pycolmap.logging.minloglevel = 2
    print("| Scene | Seed | Uploads | Picks | In one model | Sectors reached |")
    print("|---" * 6 + "|")
    for scene in args.scenes:
        for seed in args.seeds:
            with made_case(args, scene, seed, "--rigid") as case:
                task = replace(case.task, purpose=Purpose.MODEL_3D, budget=args.budget)
                selection = select(case.photos(), task)
                model = registered(case.folder / "photos", selection.selected)
                good = {name for name, flaw in case.flaws.items() if flaw is None}
            offered, reached = (
                {each.sector for each in selection.photos if each.file in names} - {None}
                for names in (good, model)
            )
            print(
                f"| {scene} | {seed} | {len(selection.photos)} | {len(selection.picks)} "
                f"| {len(model)} | {len(reached & offered)} of {len(offered)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
