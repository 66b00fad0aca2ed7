"""`triselect simulate`: a crowd whose truth is known, for anyone to measure a method on."""

import shlex
from pathlib import Path

import click

from triselect.commands.options import OUTPUT_FOLDER
from triselect.commands.terminal import BadInput, counted, explained, plain, progress_bar


@click.command()
@click.argument("folder", type=OUTPUT_FOLDER)
@click.option("--photos", type=click.IntRange(8, 100_000), default=150, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, help="Another crowd of the same kind.")
@click.option("--building", type=click.IntRange(0), default=0, help="Other paint on the walls.")
@explained()
def command(folder: Path, photos: int, seed: int, building: int) -> None:
    """Write a simulated crowd's photos into the new FOLDER, with task.json and truth.json."""
    if folder.exists() and any(folder.iterdir()):
        raise BadInput(f"{folder} is not empty. Name a new folder")

    from selection.simulation import simulate_crowd

    with progress_bar("Rendering photos") as progress:
        simulate_crowd(photos, seed, building=building).save(folder, progress)
    click.echo(plain(f"Wrote {counted(photos, 'simulated photo')} to {folder}. To score methods:"))
    files = ["--task", folder / "task.json", "--truth", folder / "truth.json"]
    click.echo(plain(f"  triselect compare {shlex.join(map(str, [folder, *files]))}"))
