"""A sweep as charts: one for each figure, with a line for each method and its options."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from selection.bench.sweep import Sweeps, Trial
from selection.report.scores import Chart, line_chart

_SCORED: Mapping[str, Callable[[Trial], float | None]] = {
    "Coverage": lambda trial: trial.score.coverage if trial.score else None,
    "F1": lambda trial: trial.score.f1 if trial.score else None,
    "Junk": lambda trial: trial.score.junk if trial.score else None,
    "Repeats": lambda trial: trial.score.repeats if trial.score else None,
    "Picks": lambda trial: trial.picks,
}


def charts_of(trials: Sequence[Trial], sweeps: Sweeps) -> list[Chart]:
    """Along the budget if that is swept, else the first option. Seeds are averaged."""
    others = [name for name in sweeps if name != "seed"] or list(sweeps)
    if not others:
        return []
    along = "budget" if "budget" in others else others[0]
    others.remove(along)
    charts = []
    for title, figure in _SCORED.items():
        values: dict[str, dict[float, list[float]]] = defaultdict(lambda: defaultdict(list))
        for trial in trials:
            if (value := figure(trial)) is None:
                continue
            own = [f"{name} {trial.settings[name]:g}" for name in others if name in trial.settings]
            # A method without this option is a level line, to compare the others with.
            for x in [trial.settings[along]] if along in trial.settings else sweeps[along]:
                values[", ".join([trial.method, *own])][x].append(value)
        means = {name: {x: fmean(ys) for x, ys in line.items()} for name, line in values.items()}
        if means:
            charts.append(line_chart(f"{title} by {along}", means))
    return charts
