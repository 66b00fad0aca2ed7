"""`triselect select`: the three stages on a folder, with no server or database."""

import json
from pathlib import Path
from time import perf_counter
from typing import Any

import click

from selection.task import METHOD_NAMES
from triselect.commands.selecting import outputs
from triselect.commands.selecting.request import read_request, request_options
from triselect.commands.terminal import BadInput, counted, explained, plain, progress_bar


@click.command()
@request_options
@click.option("--method", type=click.Choice(METHOD_NAMES), help="[default: triselect]")
@click.option(
    "--out",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Copy the picks into this folder. Nothing is overwritten.",
)
@click.option("--no-cache", is_flag=True, help="Neither read nor store features.")
@explained()
def command(
    json_path: Path | None, report: Path | None, out: Path | None, no_cache: bool, **given: Any
) -> None:
    """Pick the photos in FOLDER that cover a subject."""
    request = read_request(given)
    task = request.task
    request.check_options_apply([task.method])
    outputs.check_outputs(request, json_path, report)
    if out:
        if out.resolve() == request.folder.resolve():
            raise BadInput("--out must be another folder than the one that holds the photos")
        out.mkdir(parents=True, exist_ok=True)

    from selection.pipeline import select
    from selection.report.run import Run
    from triselect.commands.selecting.libraries import load_libraries
    from triselect.commands.selecting.summary import echo_station_offer, echo_summary

    cache = None if no_cache else request.cache()

    with progress_bar("Reading the folder") as progress:
        started = perf_counter()
        photos = request.load_photos(cache)
        if out:
            photos = outputs.without_earlier_copies(photos, request.folder, out)
        reading_s = perf_counter() - started
        load_libraries(task.method, photos)
        started = perf_counter()
        selection = select(photos, task, cache=cache, progress=progress)
        run = Run(task, selection, reading_s + perf_counter() - started)

    notes = []
    if json_path:
        outputs.write_text(json_path, json.dumps(run.to_json(), indent=1) + "\n")
    if report:
        from selection.report.page import render_report

        outputs.write_text(report, render_report(request.folder.resolve().name, photos, [run]))
        notes.append(f"Report: {report}")
    if out:
        by_id = {photo.id: photo for photo in photos}
        copies = outputs.copy_picks([by_id[pick] for pick in selection.picks], out)
        others = len(set(out.iterdir()) - copies)
        kept = f", which also holds {counted(others, 'other file')}" if others else ""
        notes.append(f"Copied {counted(len(copies), 'photo')} to {out}{kept}.")
    with outputs.messages_aside(json_path, report):
        echo_summary(run)
        echo_station_offer(photos, task)
        for note in notes:
            click.echo(plain(note))
