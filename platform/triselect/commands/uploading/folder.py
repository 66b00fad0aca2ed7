"""Sends a folder's photos, then their sidecars and a track, and says what became of each."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path, PurePosixPath

import click

from selection.file_hashes import hash_file
from selection.folder import find_sidecars, printable_name, read_path
from triselect.commands.terminal import counted, plain, progress_bar
from triselect.commands.uploading.client import Delivery, Fate, Refused, Uploader

PHOTOS_AT_ONCE = 3
DESCRIBED_AT_ONCE = 40  # Each may have two sidecars, and a request holds 100 files.
PLACED_AT_ONCE = 10_000


def send_folder(uploader: Uploader, files: Mapping[str, Path], track: Path | None) -> Counter[Fate]:
    amount, joined = counted(len(files), "file"), uploader.joined
    click.echo(plain(f"Sending {amount} to {joined.title}, under the licence {joined.licence}."))
    send = partial(_send, uploader, uploader.ids_sent())
    deliveries: dict[str, Delivery] = {}
    try:
        # Unlike an executor's threads, these do not hold up Ctrl-C until a slow request ends.
        with ThreadPool(PHOTOS_AT_ONCE) as pool, progress_bar("Sending") as progress:
            for name, delivery in zip(files, pool.imap(send, files.items()), strict=True):
                deliveries[name] = delivery
                progress("Sending", len(deliveries), len(files))
        _send_sidecars(uploader, files, track, deliveries)
    finally:  # Last, as a sidecar may change a photo's verdict.
        for name, delivery in deliveries.items():
            if delivery.remark:
                click.echo(plain(f"{name}: {delivery.remark}"))
    return Counter(each.fate for each in deliveries.values())


def _send(uploader: Uploader, ids_sent: Mapping[str, str], file: tuple[str, Path]) -> Delivery:
    name, path = file
    if error := read_path(path, name).error:
        return Delivery(Fate.REFUSED, remark=error)
    try:
        if (sha256 := hash_file(path)) in ids_sent:
            return Delivery(Fate.ALREADY_THERE, ids_sent[sha256])
        return uploader.send(path, name, sha256)
    except (Refused, OSError) as refusal:
        return Delivery(Fate.REFUSED, remark=str(refusal))


def _send_sidecars(
    uploader: Uploader,
    files: Mapping[str, Path],
    track: Path | None,
    deliveries: dict[str, Delivery],
) -> None:
    """Brings the remarks in `deliveries` up to date."""
    names = {each.photo_id: name for name, each in deliveries.items() if each.photo_id}
    described = set()
    for paths, photo_ids in _batches(files, names, track):
        contents = {}
        for name, path in paths.items():
            try:
                contents[name] = path.read_bytes()
            except OSError as error:
                click.echo(plain(f"{name} was not used: {error.strerror}"))
        try:
            remarks, unused = uploader.send_sidecars(contents, photo_ids)
        except Refused as refusal:
            remarks, unused = {}, dict.fromkeys(contents, str(refusal))
        for name, cause in unused.items():
            click.echo(plain(f"{name} was not used: {cause}"))
        for photo_id, remark in remarks.items():
            name = names[photo_id]
            deliveries[name] = replace(deliveries[name], remark=remark)
            described.add(name)
    if described:
        click.echo(f"{counted(len(described), 'photo')} got values from sidecars or the track.")


def _batches(
    files: Mapping[str, Path], names: Mapping[str, str], track: Path | None
) -> Iterator[tuple[dict[str, Path], list[str]]]:
    """Files by their names, with the ids of the photos that they are for."""
    sidecars = find_sidecars(list(files.values()))
    ids = [photo_id for photo_id, name in names.items() if sidecars[files[name]]]
    for batch in _in_groups(ids, DESCRIBED_AT_ONCE):
        paths = {
            str(PurePosixPath(name).with_name(printable_name(Path(path.name)))): path
            for name in (names[each] for each in batch)
            for path in sidecars[files[name]]
        }
        yield paths, batch
    if track:
        for batch in _in_groups(list(names), PLACED_AT_ONCE):
            yield {printable_name(Path(track.name)): track}, batch


def _in_groups(ids: list[str], size: int) -> Iterator[list[str]]:
    return (ids[start : start + size] for start in range(0, len(ids), size))
