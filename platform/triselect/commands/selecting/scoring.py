"""What `compare` is asked to score and to sweep, checked before any photo is read."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import click

from selection.bench.curves import charts_of
from selection.bench.sweep import Sweeps, Trial, variants
from selection.bench.truth import Truth, TruthError, read_picks
from selection.photos import Photo
from selection.report.run import Run
from selection.report.scores import Scores
from selection.task import TaskSpec
from triselect.commands.terminal import BadInput

if TYPE_CHECKING:
    from selection.bench.comparison import Comparison

MOST_COMBINATIONS = 10_000

_COLUMNS: Mapping[str, Callable[[Trial], object]] = {
    "Picks": lambda trial: trial.picks,
    "Sides": lambda trial: trial.sides,
    "Coverage": lambda trial: trial.score and f"{trial.score.coverage:.3f}",
    "Junk": lambda trial: trial.score and trial.score.junk,
    "Repeats": lambda trial: trial.score and trial.score.repeats,
    "Precision": lambda trial: trial.score and f"{trial.score.precision:.3f}",
    "Cluster recall": lambda trial: trial.score and f"{trial.score.cluster_recall:.3f}",
    "F1": lambda trial: trial.score and f"{trial.score.f1:.3f}",
    "Seconds": lambda trial: trial.seconds and f"{trial.seconds:.2f}",
}


def parse_sweeps(
    context: click.Context, option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, list[float]]:
    sweeps: dict[str, list[float]] = {}
    for pair in pairs:
        name, _, text = (part.strip() for part in pair.partition("="))
        try:
            values = map(int if name in ("budget", "seed") else float, text.split(","))
            sweeps[name] = sorted({*sweeps.get(name, []), *values})
        except ValueError:
            raise click.BadParameter(f"{pair!r} is not NAME=NUMBERS, like budget=2,4,8") from None
    if math.prod(map(len, sweeps.values())) > MOST_COMBINATIONS:
        raise click.BadParameter(f"that is more than {MOST_COMBINATIONS:,} combinations")
    return sweeps


@dataclass(frozen=True, slots=True)
class Scoring:
    truth_file: Path | None
    truth: Truth | None
    outside: Mapping[str, Sequence[str]]  # Lists of picks, by their files' names.
    sweeps: Sweeps

    @classmethod
    def read(
        cls,
        truth_file: Path | None,
        lists: Sequence[Path],
        sweeps: Sweeps,
        task: TaskSpec,
        methods: Sequence[str],
    ) -> Self:
        for method in methods if sweeps else ():
            list(variants(replace(task, method=method), sweeps))  # To refuse a bad value now.
        if truth_file is None:
            if lists:
                raise BadInput("--picks needs --truth to score them against")
            return cls(None, None, {}, sweeps)
        with _blaming(truth_file):
            truth = Truth.read(truth_file)
        outside = {}
        for path in lists:
            with _blaming(path):
                outside[str(path)] = read_picks(path)
            with _blaming(truth_file):
                truth.check_knows(outside[str(path)])
        return cls(truth_file, truth, outside, sweeps)

    def check_knows(self, photos: Sequence[Photo]) -> None:
        if self.truth:
            with _blaming(self.truth_file):
                self.truth.check_knows(each.id for each in photos if not each.record.error)

    def trials(self, comparison: "Comparison", runs: Sequence[Run]) -> list[Trial]:
        trials = [
            Trial.of(run if task == run.task else comparison.run(task), self.truth)
            for run in runs
            for task in variants(run.task, self.sweeps)
        ]
        budgets = self.sweeps.get("budget") or [runs[-1].task.budget or 0]
        return trials + [
            Trial.outside(name, picks, int(budget), self.truth)
            for name, picks in self.outside.items()
            for budget in budgets
            if self.truth
        ]

    def for_report(self, trials: Sequence[Trial]) -> Scores:
        columns: dict[str, list[object]] = {"Method": [each.method for each in trials]}
        for name in self.sweeps:
            columns[name] = [
                f"{e.settings[name]:g}" if name in e.settings else None for e in trials
            ]
        columns |= {name: list(map(cell, trials)) for name, cell in _COLUMNS.items()}
        filled = {
            name: ["-" if cell is None else str(cell) for cell in cells]
            for name, cells in columns.items()
            if any(cell is not None for cell in cells)
        }
        rows = list(zip(*filled.values(), strict=True))
        return Scores(list(filled), rows, charts_of(trials, self.sweeps))


@contextmanager
def _blaming(path: Path | None) -> Iterator[None]:
    try:
        yield
    except TruthError as error:
        raise BadInput(f"{path} {error}") from error
