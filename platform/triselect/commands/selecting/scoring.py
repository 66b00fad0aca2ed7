"""What `compare` is asked to score and to sweep, checked before any method runs."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Self

import click

from selection.bench.curves import charts_of
from selection.bench.reading import read_picks, read_truth
from selection.bench.sweep import Sweeps, Trial, variants
from selection.bench.truth import Truth, TruthError
from selection.methods.catalogue import option_values
from selection.photos import Photo
from selection.report.run import Run
from selection.report.scores import Scores
from selection.task import TaskSpec
from triselect.commands.terminal import blaming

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
        if name != "budget" and get_close_matches(name.lower(), ["budget"], cutoff=0.8):
            raise click.BadParameter(f"{name!r} is not a setting; did you mean budget?")
        try:
            values = map(int if name in ("budget", "seed") else float, text.split(","))
            sweeps[name] = sorted({*sweeps.get(name, []), *values})
        except ValueError:
            raise click.BadParameter(f"{pair!r} is not NAME=NUMBERS, like budget=2,4,8") from None
    if math.prod(map(len, sweeps.values())) > MOST_COMBINATIONS:
        raise click.BadParameter(f"that is more than {MOST_COMBINATIONS:,} combinations")
    return sweeps


def check_sweeps(sweeps: Sweeps, task: TaskSpec, methods: Sequence[str]) -> None:
    """Refuses a bad value now, and not when its turn comes."""
    for method in methods if sweeps else ():
        list(variants(replace(task, method=method), sweeps))


@dataclass(frozen=True, slots=True)
class Scoring:
    truth: Truth | None
    outside: Mapping[str, Sequence[str]]  # Lists of picks, by their files' names.
    sweeps: Sweeps

    @classmethod
    def read(
        cls, truth_file: Path | None, lists: Sequence[Path], sweeps: Sweeps, photos: Sequence[Photo]
    ) -> Self:
        if truth_file is None:
            return cls(None, {}, sweeps)
        records, outside = [each.record for each in photos], {}
        with blaming(truth_file, TruthError):
            truth = read_truth(truth_file, records)
        for path in lists:
            with blaming(path, TruthError):
                outside[str(path)] = read_picks(path, records)
            with blaming(truth_file, TruthError):
                truth.check_knows(outside[str(path)])
        return cls(truth, outside, sweeps)

    def trials(self, comparison: "Comparison", runs: Sequence[Run]) -> list[Trial]:
        """A method's later runs reuse its matches, so they have no time of their own to compare."""
        trials = [
            Trial.of(run, self.truth)
            if _same_settings(task, run.task)
            else replace(Trial.of(comparison.run(task), self.truth), seconds=None)
            for run in runs
            for task in variants(run.task, self.sweeps)
        ]
        budgets = self.sweeps.get("budget") or [runs[-1].task.budget or len(runs[-1].picks)]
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
                f"{e.settings[name]:.10g}" if name in e.settings else None for e in trials
            ]
        columns |= {name: list(map(cell, trials)) for name, cell in _COLUMNS.items()}
        filled = {
            name: ["-" if cell is None else str(cell) for cell in cells]
            for name, cells in columns.items()
            if any(cell is not None for cell in cells)
        }
        rows = list(zip(*filled.values(), strict=True))
        return Scores(list(filled), rows, charts_of(trials, self.sweeps))


def _same_settings(one: TaskSpec, other: TaskSpec) -> bool:
    return (one.budget, option_values(one)) == (other.budget, option_values(other))
