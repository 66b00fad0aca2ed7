"""`triselect compare`: every method on one folder, in one HTML report."""

import json
from pathlib import Path
from time import perf_counter
from typing import Any

import click

from selection.task import METHOD_NAMES
from triselect.commands.selecting import outputs
from triselect.commands.selecting.request import read_request, request_options
from triselect.commands.terminal import BadInput, echo_table, explained, plain, progress_bar

DEFAULT_REPORT = Path("triselect-comparison.html")


@click.command()
@request_options
@click.option(
    "--method",
    "methods",
    type=click.Choice(METHOD_NAMES),
    multiple=True,
    help="Run only these; may be repeated. [default: all]",
)
@explained()
def command(
    methods: tuple[str, ...], report: Path | None, json_path: Path | None, **given: Any
) -> None:
    """Run every selection method on FOLDER and write a report.

    The report goes to triselect-comparison.html, unless --report names another file.
    """
    report = report or DEFAULT_REPORT
    request = read_request(given)
    names = list(dict.fromkeys(methods or METHOD_NAMES))
    request.check_options_apply(names)
    outputs.check_outputs(request, json_path, report)

    from selection.report.comparison import compare_methods
    from selection.report.page import render_report

    with progress_bar("Reading the folder") as progress:
        started = perf_counter()
        photos = request.load_photos()
        runs, refused = compare_methods(
            photos, request.task, names, reading_seconds=perf_counter() - started, progress=progress
        )
    if not runs:
        raise BadInput(". ".join(refused.values()))
    if json_path:
        results = {run.task.method: run.to_json() for run in runs}
        outputs.write_text(json_path, json.dumps(results, indent=1) + "\n")
    outputs.write_text(report, render_report(request.folder.resolve().name, photos, runs, refused))

    rows = [
        (
            run.task.method,
            len(run.selection.picks),
            f"{len(run.sides_picked)} of {sides}" if (sides := run.sides_needed) else "-",
            f"{run.seconds:.2f}",
        )
        for run in runs
    ]
    with outputs.messages_aside(json_path, report):
        echo_table(("Method", "Picks", "Sides", "Seconds"), rows, "<>>>")
        for reason in refused.values():
            click.echo(f"Not run: {reason}.")
        click.echo(plain(f"Report: {report}") if photos else "No photos were found in the folder.")
