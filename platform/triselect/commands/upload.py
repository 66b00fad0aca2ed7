"""`triselect upload`: a folder to a task or a campaign, as a volunteer."""

import ssl
from collections import Counter
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path

import click

from selection.file_hashes import hash_file
from selection.folder import find_photos, printable_name, read_path
from triselect.terminal import counted, explained, plain, progress_bar
from triselect.uploading.client import JOIN_URL, Refused, Stopped, Uploader

AT_ONCE = 3
SENT, ALREADY_THERE, REFUSED = "sent", "already there", "refused"


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--to", "join_url", required=True, metavar="JOIN_URL", help="A join link.")
@click.option("--nickname", help="The credit on your photos.")
@click.option(
    "--certificate",
    type=click.Path(exists=True, dir_okay=False),
    help="Trust this certificate, such as the lan-certificate.pem of `serve --lan`.",
)
@explained()
def command(folder: Path, join_url: str, nickname: str | None, certificate: str | None) -> None:
    """Send a folder of photos to a task or a campaign. Run it again to carry on after a stop.

    Exits with 1 if any file could not be sent.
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
        counts = _send_all(Uploader(link["site"], link["token"], nickname, trust), files)
    except Stopped as stop:
        raise click.ClickException(plain(str(stop))) from stop
    click.echo(", ".join(f"{counts[fate]} {fate}" for fate in (SENT, ALREADY_THERE, REFUSED)) + ".")
    if counts[REFUSED]:
        raise SystemExit(1)


def _send_all(uploader: Uploader, files: dict[str, Path]) -> Counter[str]:
    title, licence = uploader.joined["title"], uploader.joined["licence"]
    amount = counted(len(files), "file")
    click.echo(plain(f"Sending {amount} to {title}, under the licence {licence}."))
    send = partial(_send, uploader, uploader.hashes_sent())
    counts: Counter[str] = Counter()
    # Unlike an executor's threads, these do not hold up Ctrl-C until a slow request ends.
    with ThreadPool(AT_ONCE) as pool, progress_bar("Sending") as progress:
        for name, (fate, remark) in zip(files, pool.imap(send, files.items()), strict=True):
            counts[fate] += 1
            progress("Sending", counts.total(), len(files))
            if remark:
                print(plain(f"{name}: {remark}"))  # rich keeps this above the bar.
    return counts


def _send(
    uploader: Uploader, hashes_sent: set[str], file: tuple[str, Path]
) -> tuple[str, str | None]:
    """What became of the file, and anything that its sender should know."""
    name, path = file
    if error := read_path(path, name).error:
        return REFUSED, error
    try:
        if (sha256 := hash_file(path)) in hashes_sent:
            return ALREADY_THERE, None
        receipt = uploader.send(path, name, sha256)
    except (Refused, OSError) as refusal:
        return REFUSED, str(refusal)
    if receipt["duplicate"]:
        return ALREADY_THERE, None
    verdict = receipt["verdict"]
    return SENT, None if verdict["status"] == "passed" else verdict["message"]
