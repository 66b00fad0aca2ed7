"""`triselect compare`: every method on one folder, scored, in one HTML report."""

import json
from dataclasses import asdict
from pathlib import Path
from time import perf_counter
from typing import Any

import click

from selection.methods.catalogue import method_names
from triselect.commands.options import INPUT_FILE, OUTPUT_FILE
from triselect.commands.selecting import outputs
from triselect.commands.selecting.request import (
    METHODS_HELP,
    folder_options,
    json_option,
    known_method,
    method_options,
    read_request,
    report_option,
)
from triselect.commands.selecting.scoring import Scoring, check_sweeps, parse_sweeps
from triselect.commands.terminal import BadInput, echo_table, explained, plain, progress_bar

DEFAULT_REPORT = Path("triselect-comparison.html")


@click.command()
@folder_options
@click.option(
    "--method",
    "methods",
    metavar="NAME",
    multiple=True,
    callback=lambda context, option, names: list(map(known_method, dict.fromkeys(names))),
    help=f"{METHODS_HELP}; may be repeated. [default: all]",
)
@method_options
@click.option("--truth", type=INPUT_FILE, help="Score every method against this JSON or table.")
@click.option(
    "--picks",
    "outside",
    type=INPUT_FILE,
    multiple=True,
    help="Also score this list of file names, best first; may be repeated.",
)
@click.option(
    "--sweep",
    "sweeps",
    metavar="NAME=A,B,...",
    multiple=True,
    callback=parse_sweeps,
    help="Try each value of budget, seed or an option; may be repeated.",
)
@click.option("--csv", "csv_path", type=OUTPUT_FILE, help="Write a row for each run.")
@json_option
@report_option
@explained()
def command(
    methods: list[str],
    truth: Path | None,
    outside: tuple[Path, ...],
    sweeps: dict[str, list[float]],
    csv_path: Path | None,
    json_path: Path | None,
    report: Path | None,
    **given: Any,
) -> None:
    """Run every selection method on FOLDER and write a report.

    The report goes to triselect-comparison.html, unless --report names another file.
    """
    report, methods = report or DEFAULT_REPORT, methods or method_names()
    request = read_request(given)
    request.check_options_apply(methods, swept=sweeps.keys() - {"budget"})
    check_sweeps(sweeps, request.task, methods)
    if outside and not truth:
        raise BadInput("--picks needs --truth to score them against")
    outputs.check_outputs(request, json_path, report, csv_path, read=(truth, *outside))

    from selection.bench.comparison import Comparison
    from selection.bench.sweep import Trial, as_csv
    from selection.report.page import render_report

    with progress_bar("Reading the folder") as progress:
        started = perf_counter()
        photos = request.load_photos()
        reading_seconds = perf_counter() - started
        scoring = Scoring.read(truth, outside, sweeps, photos)
        comparison = Comparison(
            photos, request.task, reading_seconds=reading_seconds, progress=progress
        )
        runs, refused = comparison.run_each(methods)
        if not runs:
            raise BadInput(". ".join(refused.values()))
        trials = scoring.trials(comparison, runs)
    scores = scoring.for_report(trials)

    if json_path:
        results = {run.task.method: run.to_json() for run in runs}
        for run in runs:
            if score := Trial.of(run, scoring.truth).score:
                results[run.task.method]["score"] = asdict(score)
        outputs.write_text(json_path, json.dumps(results, indent=1) + "\n")
    if csv_path:
        outputs.write_text(csv_path, as_csv(trials))
    title, is_scored = request.folder.resolve().name, truth or sweeps
    outputs.write_text(
        report, render_report(title, photos, runs, refused, scores if is_scored else None)
    )

    with outputs.messages_aside(json_path, report, csv_path):
        echo_table(scores.header, scores.rows, "<".ljust(len(scores.header), ">"))
        for reason in refused.values():
            click.echo(plain(f"Not run: {reason}."))
        click.echo(plain(f"Report: {report}") if photos else "No photos were found in the folder.")
