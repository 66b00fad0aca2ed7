"""`triselect select`: the three stages on a folder, with no server or database."""

import json
from pathlib import Path
from typing import Any

import click

from triselect.commands.options import OUTPUT_FOLDER
from triselect.commands.selecting import outputs
from triselect.commands.selecting.request import (
    folder_options,
    json_option,
    method_option,
    method_options,
    read_request,
    report_option,
)
from triselect.commands.terminal import BadInput, counted, explained, plain, progress_bar


@click.command()
@folder_options
@method_option
@method_options
@json_option
@report_option
@click.option(
    "--out",
    type=OUTPUT_FOLDER,
    help="Copy the picks into this folder. Nothing is overwritten.",
)
@click.option("--no-cache", is_flag=True, help="Neither read nor store features.")
@explained()
def command(
    json_path: Path | None, report: Path | None, out: Path | None, no_cache: bool, **given: Any
) -> None:
    """Pick the photos in FOLDER that cover a subject."""
    request = read_request(given)
    request.check_options_apply([request.task.method])
    outputs.check_outputs(request, json_path, report)
    if out:
        if out.resolve() == request.folder.resolve():
            raise BadInput("--out must be another folder than the one that holds the photos")
        out.mkdir(parents=True, exist_ok=True)

    from triselect.commands.selecting.running import run_request
    from triselect.commands.selecting.summary import echo_station_offer, echo_summary

    with progress_bar("Reading the folder") as progress:
        photos, run = run_request(request, progress, is_cached=not no_cache, copies_in=out)

    notes = []
    if json_path:
        outputs.write_text(json_path, json.dumps(run.to_json(), indent=1) + "\n")
    if report:
        from selection.report.page import render_report

        outputs.write_text(report, render_report(request.folder.resolve().name, photos, [run]))
        notes.append(f"Report: {report}")
    if out:
        by_id = {photo.id: photo for photo in photos}
        copies = outputs.copy_picks([by_id[pick] for pick in run.selection.picks], out)
        others = len(set(out.iterdir()) - copies)
        kept = f", which also holds {counted(others, 'other file')}" if others else ""
        notes.append(f"Copied {counted(len(copies), 'photo')} to {out}{kept}.")
    with outputs.messages_aside(json_path, report):
        echo_summary(run)
        echo_station_offer(photos, run.task)
        for note in notes:
            click.echo(plain(note))
