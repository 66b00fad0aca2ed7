"""`triselect figures`: the paper's kinds of figure, drawn from the photos of a folder."""

from pathlib import Path
from typing import Any

import click

from triselect.commands.options import OUTPUT_FOLDER
from triselect.commands.selecting.request import (
    folder_options,
    method_option,
    method_options,
    read_request,
)
from triselect.commands.terminal import BadInput, explained, plain, progress_bar


@click.command()
@folder_options
@method_option
@method_options
@click.option("--out", required=True, type=OUTPUT_FOLDER, help="Where the figures go.")
@explained()
def command(out: Path, **given: Any) -> None:
    """Draw the reduction by stage, the clusters, their silhouette and the picks in FOLDER.

    They go to reduction.svg, clusters.svg, silhouette.svg and picks.png.
    """
    request = read_request(given)
    request.check_options_apply([request.task.method])
    request.check_outside(out)
    out.mkdir(parents=True, exist_ok=True)

    from selection.report.figures import draw_figures
    from triselect.commands.selecting.running import run_request

    with progress_bar("Reading the folder") as progress:
        photos, run = run_request(request, progress)
    if not photos:
        raise BadInput("No photos were found in the folder")
    figures = draw_figures(run, photos)
    for name, content in figures.items():
        if content:
            (out / name).write_bytes(content)
        else:  # An earlier run's would pass for this one's.
            (out / name).unlink(missing_ok=True)
    click.echo(plain(f"Wrote {', '.join(filter(figures.get, figures))} to {out}."))
    if not run.cluster_count:
        click.echo("No usable photo has a position, so there are no clusters to draw.")
