import ssl
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from selection.folder import load_folder
from selection.photos import Photo
from triselect.terminal import plain, progress_bar
from triselect.uploading.client import Refused, Uploader

AT_ONCE = 3


@click.command("upload")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--to", "join_url", required=True, metavar="JOIN_URL", help="A join link.")
@click.option("--nickname", help="The credit on your photos.")
@click.option(
    "--certificate",
    type=click.Path(exists=True, dir_okay=False),
    help="Trust this certificate, such as the lan-certificate.pem of `serve --lan`.",
)
def command(folder: Path, join_url: str, nickname: str | None, certificate: str | None) -> None:
    """Send a folder of photos to a task or a campaign. Run it again to carry on after a stop.

    Exits with 1 if any file could not be sent.
    """
    try:
        trust = ssl.create_default_context(cafile=certificate) if certificate else True
    except ssl.SSLError:
        raise click.BadParameter("not a PEM certificate", param_hint="--certificate") from None
    photos = load_folder(folder)
    if not photos:
        raise click.ClickException(f"There are no photos in {plain(str(folder))}.")
    uploader = Uploader(join_url, nickname, trust)
    title, licence = (plain(uploader.joined[name]) for name in ("title", "licence"))
    click.echo(f"Sending {len(photos)} files to {title}, under the licence {licence}.")
    already_there = uploader.hashes_sent()

    def send(photo: Photo) -> tuple[str, str | None]:
        if photo.record.error:
            return "refused", photo.record.error
        if photo.sha256 in already_there:
            return "already there", None
        try:
            receipt = uploader.send(photo)
        except (Refused, OSError) as refusal:
            return "refused", str(refusal)
        if receipt["duplicate"]:
            return "already there", None
        verdict = receipt["verdict"]
        return "sent", None if verdict["status"] == "passed" else verdict["message"]

    counts = Counter({"sent": 0, "already there": 0, "refused": 0})
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        with progress_bar("Sending") as progress:
            for photo, (fate, remark) in zip(photos, pool.map(send, photos), strict=True):
                counts[fate] += 1
                progress("Sending", counts.total(), len(photos))
                if remark:
                    print(plain(f"{photo.record.file}: {remark}"))  # rich keeps it above the bar.
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    click.echo(", ".join(f"{count} {fate}" for fate, count in counts.items()) + ".")
    if counts["refused"]:
        raise SystemExit(1)
