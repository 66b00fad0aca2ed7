"""`triselect inspect`: what is read from each photo, as a table or JSON."""

import json
from datetime import tzinfo
from pathlib import Path

import click

from selection.folder import find_photos, printable_name, read_paths
from selection.records import PhotoRecord, Source
from selection.tables.files import TableError
from selection.wording import clock
from triselect.commands.options import metadata_option, timezone_option
from triselect.commands.terminal import blaming, echo_table, explained, plain

MEASURES = {
    "Accuracy": ("accuracy_m", "{:.1f} m"),
    "Altitude": ("altitude_m", "{:.0f} m"),
    "Height": ("height_m", "{:.1f} m"),
    "Heading": ("heading_deg", "{:.0f}°"),
    "Pitch": ("pitch_deg", "{:.0f}°"),
    "View": ("fov_deg", "{:.0f}°"),
}
MARKS = {Source.ASSUMED: "*", Source.SIDECAR: " s", Source.TRACK: " g", Source.TYPED: " t"}
ORIGINS = {
    Source.SIDECAR: "s: from a sidecar file.",
    Source.TRACK: "g: from the GPS track.",
    Source.TYPED: "t: from the table.",
}
ASSUMPTIONS = {
    "taken_at": "* The time zone is assumed; --timezone sets it.",
    "heading_deg": "* The heading is magnetic: the photo has no position to correct it by.",
}


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print a list of records as JSON.")
@timezone_option
@metadata_option
@explained()
def command(
    paths: tuple[Path, ...], as_json: bool, timezone: tzinfo | None, metadata: Path | None
) -> None:
    """Show what is read from each photo. PATHS are files or folders.

    The exit status is 1 when no photo could be read.
    """
    files = [file for path in paths for file in (find_photos(path) if path.is_dir() else [path])]
    with blaming(metadata, TableError):
        records = read_paths(files, [*map(printable_name, files)], zone=timezone, table=metadata)
    if as_json:
        click.echo("[" + ",\n ".join(json.dumps(record.to_json()) for record in records) + "]")
    else:
        _show(records)
    if all(record.error for record in records):
        raise click.ClickException("No photo could be read." if records else "No photos found.")


def _show(records: list[PhotoRecord]) -> None:
    if photos := [record for record in records if not record.error]:
        header = ["File", "Format", "Size", "Taken", "Position", *MEASURES]
        echo_table(header, [_row(record) for record in photos], "<<><>" + ">" * len(MEASURES))
    for name, note in ASSUMPTIONS.items():
        if any(record.sources.get(name) == Source.ASSUMED for record in photos):
            click.echo(note)
    for source, note in ORIGINS.items():
        if any(source in record.sources.values() for record in photos):
            click.echo(note)
    for record in records:
        if record.other_taken_at:
            other = clock(record.other_taken_at)
            click.echo(f"{plain(record.file)}: by its other clock, it was taken {other}.")
        if record.error:
            click.echo(f"{plain(record.file)}: {record.error}.")


def _row(record: PhotoRecord) -> list[str]:
    return [
        record.file,
        str(record.format),
        f"{record.width_px}×{record.height_px}",
        clock(record.taken_at) + _mark(record, "taken_at") if record.taken_at else "-",
        f"{record.lat:.6f}, {record.lon:.6f}{_mark(record, 'lat')}" if record.position else "-",
        *(
            "-"
            if (value := getattr(record, name)) is None
            else form.format(value) + _mark(record, name)
            for name, form in MEASURES.values()
        ),
    ]


def _mark(record: PhotoRecord, name: str) -> str:
    return MARKS.get(record.sources.get(name, Source.FILE), "")
