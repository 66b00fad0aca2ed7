"""What a run prints when it is done."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict

import click

from selection.photos import Photo
from selection.report.run import OUTCOME_LABELS, STAGE_LABELS, Run
from selection.results import Outcome, PhotoResult
from selection.sectors import SectorState
from selection.side_names import side_name
from selection.stations import station_offer
from selection.task import TaskSpec
from triselect.commands.terminal import counted, echo_table, plain

MOST_LINES = 5
_TO_MEND = (Outcome.UNREADABLE, Outcome.NEEDS_REVIEW)


def echo_summary(run: Run) -> None:
    total = len(run.selection.photos)
    if not total:
        click.echo("No photos were found in the folder.")
        return
    picks = run.picks
    if picks:
        _echo_picks(run)
    stages = [
        (STAGE_LABELS[stage.name], stage.photos_in, stage.photos_out, f"{stage.seconds:.2f}")
        for stage in run.selection.stages
    ]
    echo_table(("Stage", "In", "Out", "Seconds"), stages, "<>>>")
    clusters = f" in {counted(run.cluster_count, 'cluster')}" if run.cluster_count else ""
    headline = f"Selected {len(picks):,} of {counted(total, 'photo')}{clusters}"
    click.secho(f"{headline} ({run.task.method}, {run.seconds:.1f} s).", bold=True)
    left_out = [
        f"{count:,} {OUTCOME_LABELS[outcome]}"
        for outcome, count in run.outcomes.items()
        if outcome is not Outcome.SELECTED
    ]
    if left_out:
        click.echo(f"Left out: {', '.join(left_out)}.")
    _echo_causes(run)
    _echo_sides(run)
    _echo_structure(run)


def echo_station_offer(photos: Iterable[Photo], task: TaskSpec) -> None:
    if offer := station_offer((photo.record for photo in photos), task):
        station = json.dumps(asdict(offer)).replace("null", "DEGREES")
        click.echo(f'These photos all stand on the pin. For one view, add "station": {station}.')


def _echo_picks(run: Run) -> None:
    picks = run.picks
    columns = {
        "#": [str(rank) for rank in range(1, len(picks) + 1)],
        "Photo": [pick.file for pick in picks],
        "Period": [pick.period or "" for pick in picks],
        "Side": ["" if run.task.station else _sides_of(pick, run.task) for pick in picks],
        "Why": [pick.reason for pick in picks],
    }
    filled = {name: cells for name, cells in columns.items() if any(cells)}
    echo_table(list(filled), list(zip(*filled.values(), strict=True)), ">".ljust(len(filled), "<"))


def _sides_of(pick: PhotoResult, task: TaskSpec) -> str:
    return ", ".join(side_name(sector, pick.band, task) for sector in pick.sectors)


def _echo_causes(run: Run) -> None:
    """What a person can mend; and when nothing was picked, everything."""
    every = not run.selection.picks
    photos = [each for each in run.selection.photos if every or each.outcome in _TO_MEND]
    example = {photo.reason: photo.file for photo in reversed(photos)}
    causes = Counter(photo.reason for photo in photos)
    for reason, count in causes.most_common(MOST_LINES):
        others = f" and {count - 1:,} more" if count > 1 else ""
        click.echo(plain(f"  {example[reason]}{others}: {reason}"))
    if len(causes) > MOST_LINES:
        click.echo("  --json and --report give every photo's reason.")


def _echo_sides(run: Run) -> None:
    if not (rings := run.selection.coverage):
        return
    missing, weak = run.sides(SectorState.MISSING), run.sides(SectorState.WEAK)
    covered, not_needed = run.sides(SectorState.COVERED), run.sides(SectorState.NOT_NEEDED)
    click.echo(f"Sides covered: {len(covered)} of {len(rings) - len(not_needed)}.")
    if not_needed:
        click.echo(f"Not needed: {', '.join(not_needed)}.")
    if weak:
        click.secho(f"Only unverified photos: {', '.join(weak)}.", fg="yellow")
    if missing:
        click.secho(f"Still missing: {', '.join(missing)}.", fg="yellow")


def _echo_structure(run: Run) -> None:
    if not (structure := run.selection.structure):
        return
    click.echo(structure.verdict)
    for gap in structure.gaps:
        spot = "" if gap.lat is None else f", at {gap.lat:.5f}, {gap.lon:.5f}"
        between = " and ".join(gap.between)
        click.secho(plain(f"  One more photo between {between}{spot}: {gap.why}."), fg="yellow")
