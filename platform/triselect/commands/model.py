"""`triselect model`: selects for 3D in a folder, and builds a sparse model from the picks."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from selection import reconstruction
from selection.reconstruction import BuildError, Limits
from selection.task import DEFAULT_METHOD, Purpose
from triselect.commands.options import OUTPUT_FOLDER
from triselect.commands.selecting import outputs
from triselect.commands.selecting.request import folder_options, json_option, read_request
from triselect.commands.terminal import BadInput, explained, plain, progress_bar

if TYPE_CHECKING:
    from selection.reconstruction.workspace import Preview

PROJECT_FILES = ("images", "pairs.txt", "sparse", "points.ply")


@click.command()
@folder_options
@click.option("--out", required=True, type=OUTPUT_FOLDER, help="Where the COLMAP project goes.")
@json_option
@click.option(
    "--max-minutes",
    type=click.FloatRange(0, min_open=True),
    default=Limits().minutes,
    show_default=True,
)
@click.option(
    "--max-memory-mb", type=click.IntRange(1), default=Limits().memory_mb, show_default=True
)
@explained()
def command(
    out: Path, json_path: Path | None, max_minutes: float, max_memory_mb: int, **given: Any
) -> None:
    """Pick the photos in FOLDER that a 3D model needs, and build a sparse one with COLMAP.

    The exit status is 1 when no model could be built.
    """
    request = read_request(given | {"purpose": Purpose.MODEL_3D, "method": DEFAULT_METHOD})
    if not reconstruction.is_installed():
        raise click.ClickException(reconstruction.HOW_TO_INSTALL)
    request.check_outside(out)
    if taken := [name for name in PROJECT_FILES if (out / name).exists()]:
        raise BadInput(f"{out / taken[0]} exists, and will not be overwritten. Name another --out")
    outputs.check_outputs(request, json_path)
    out.mkdir(parents=True, exist_ok=True)

    from selection.file_names import jpeg_names
    from selection.reconstruction.building import build
    from triselect.commands.selecting.running import run_request
    from triselect.commands.selecting.summary import echo_summary

    with progress_bar("Reading the folder") as progress:
        photos, run = run_request(request, progress)
    with outputs.messages_aside(json_path):
        echo_summary(run)
    by_id, picks = {each.id: each for each in photos}, run.selection.picks
    names = jpeg_names({pick: pick for pick in picks})
    pairs = run.selection.structure.pairs if run.selection.structure else []
    # Built aside and then moved, so that a failure leaves nothing in the way of the next try.
    with progress_bar("Copying photos") as progress, tempfile.TemporaryDirectory(dir=out) as draft:
        try:
            named = {names[pick]: by_id[pick] for pick in picks}
            preview = build(named, pairs, Path(draft), Limits(max_minutes, max_memory_mb), progress)
        except BuildError as error:
            raise click.ClickException(str(error)) from error
        for path in Path(draft).iterdir() if preview.models else ():
            path.rename(out / path.name)

    if json_path:
        solved = {
            "models": preview.models,
            "unregistered": preview.unregistered(picks),
            "images": names,
            "origin": preview.origin,
            "cameras": [asdict(each) for each in preview.cameras],
            "points": preview.point_count,
        }
        outputs.write_text(json_path, json.dumps(solved | run.to_json(), indent=1) + "\n")
    if not preview.models:
        raise click.ClickException(reconstruction.NO_MODEL)
    with outputs.messages_aside(json_path):
        _echo_model(preview, picks, out)


def _echo_model(preview: "Preview", picks: list[str], out: Path) -> None:
    click.secho(preview.summary(len(picks)), bold=True)
    for other in preview.models[1:]:
        click.secho(plain(f"In a model of their own: {', '.join(other)}."), fg="yellow")
    if unregistered := preview.unregistered(picks):
        click.secho(plain(f"Did not register: {', '.join(unregistered)}."), fg="yellow")
    if not preview.origin:
        click.echo("Too few of them have GPS to give the model a scale or a north.")
    click.echo(plain(f"COLMAP project: {out}"))
