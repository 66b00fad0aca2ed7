"""`triselect upload`: a folder to a task or a campaign, as a volunteer."""

import ssl
from pathlib import Path

import click

from selection.folder import find_photos, printable_name
from selection.metadata.refusals import UnreadableSidecar
from selection.metadata.tracks import Track, is_track
from triselect.commands.terminal import explained, plain
from triselect.commands.uploading.client import JOIN_URL, Fate, Stopped, Uploader
from triselect.commands.uploading.folder import send_folder


def _check_track(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """A bad track is refused before any photo is sent."""
    if path is None:
        return None
    if not is_track(path.name):
        raise click.BadParameter("give a .gpx track; only `select` and `inspect` take a table")
    try:
        with path.open("rb") as file:
            Track(file)
    except UnreadableSidecar as error:
        raise click.BadParameter(str(error)) from None
    return path


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--to", "join_url", required=True, metavar="JOIN_URL", help="A join link.")
@click.option("--nickname", help="The credit on your photos.")
@click.option(
    "--certificate",
    type=click.Path(exists=True, dir_okay=False),
    help="Trust this certificate, such as the lan-certificate.pem of `serve --lan`.",
)
@click.option(
    "--metadata",
    "track",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    callback=_check_track,
    help="A GPX track, for photos with no position.",
)
@explained()
def command(
    folder: Path, join_url: str, nickname: str | None, certificate: str | None, track: Path | None
) -> None:
    """Send a folder of photos, with their sidecars, to a task or a campaign.

    Run it again to carry on after a stop. Exits with 1 if any photo could not be sent.
    """
    if not (link := JOIN_URL.fullmatch(join_url.strip())):
        raise click.BadParameter("a join link is like https://HOST/join/TOKEN/", param_hint="--to")
    try:
        trust = ssl.create_default_context(cafile=certificate) if certificate else None
    except ssl.SSLError:
        raise click.BadParameter("not a PEM certificate", param_hint="--certificate") from None
    files = {printable_name(path.relative_to(folder)): path for path in find_photos(folder)}
    if not files:
        raise click.ClickException(plain(f"There are no photos in {folder}."))
    try:
        counts = send_folder(Uploader(link["site"], link["token"], nickname, trust), files, track)
    except Stopped as stop:
        raise click.ClickException(plain(str(stop))) from stop
    click.echo(", ".join(f"{counts[fate]} {fate}" for fate in Fate) + ".")
    if counts[Fate.REFUSED]:
        raise SystemExit(1)
