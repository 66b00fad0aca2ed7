"""Making and scoring crowdbench's cases, through its own script."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from selection.folder import load_folder
from selection.photos import Photo
from selection.pipeline import select
from selection.report.run import Run
from selection.task import TaskSpec


@dataclass(frozen=True)
class Case:
    folder: Path
    script: Path

    @property
    def task(self) -> TaskSpec:
        return TaskSpec.from_json(json.loads((self.folder / "task.json").read_text()))

    @property
    def flaws(self) -> dict[str, str | None]:
        truth = json.loads((self.folder / "truth.json").read_text())["photos"]
        return {name: photo["flaw"] for name, photo in truth.items()}

    def photos(self) -> list[Photo]:
        return load_folder(self.folder / "photos")

    def score(self, selected: Sequence[str]) -> dict[str, float]:
        result = self.folder / "result.json"
        result.write_text(json.dumps({"selected": list(selected)}))
        command = [sys.executable, self.script, "score", self.folder, result]
        scores: dict[str, float] = json.loads(subprocess.check_output(command))
        return scores


def add_case_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("crowdbench", type=Path, help="the folder that holds crowdbench.py")
    parser.add_argument("photos", type=Path, help="the folder that holds scenes/ and off-topic/")
    parser.add_argument("--cases", type=Path, help="keep the cases here, and reuse them")


def peer_command(args: argparse.Namespace, folder: Path, *options: str) -> list[str | Path]:
    """Takes the path of its JSON result last."""
    return [args.peer_python, args.crowdbench / "peer_dinov2.py", *options, folder]


def scenes(args: argparse.Namespace) -> list[str]:
    return sorted(each.parent.name for each in args.photos.glob("scenes/*/scene.json"))


@contextmanager
def made_case(
    args: argparse.Namespace, scene: str | Path, seed: int, *flags: str
) -> Iterator[Case]:
    """`scene` is a name under scenes/, or a folder. `flags` are crowdbench's, such as `--lone`."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.cases or Path(scratch)) / f"{Path(scene).name}-{seed}{''.join(flags)}"
        script = args.crowdbench / "crowdbench.py"
        if not (folder / "truth.json").exists():
            sources = args.photos / "scenes" / scene, args.photos / "off-topic"
            command = [sys.executable, script, "make", *sources, folder, f"--seed={seed}", *flags]
            subprocess.run(command, check=True)
        yield Case(folder, script)


def write_results(cases: Path) -> None:
    """Selects in each case of the folder, and leaves the result where the scorers look for it."""
    for folder in sorted(cases.iterdir()):
        task = TaskSpec.from_json(json.loads((folder / "task.json").read_text()))
        run = Run(task, select(load_folder(folder / "photos"), task), 0)
        (folder / "result.json").write_text(json.dumps(run.to_json()))
