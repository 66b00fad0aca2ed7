"""OpenDroneMap's image geolocation file: a projection, then `name x y [z]` for each image."""

from collections.abc import Iterable, Iterator

from tasks_app.exports.contents import Entry, Original


def geo_txt(entries: Iterable[Entry]) -> Iterator[bytes]:
    """Angles are left out: they need a roll, which is not known, and zeros would be believed."""
    yield b"EPSG:4326\n"
    for entry in entries:
        yield f"{_line(entry)}\n".encode()


def _line(entry: Entry) -> str:
    photo = entry.photo
    line = entry.name
    if photo.lat is not None:
        line += f" {photo.lon:.8f} {photo.lat:.8f}"
        if photo.altitude_m is not None:
            line += f" {photo.altitude_m:.2f}"
    if entry.original is not Original.ARRIVED:
        return f"# original {entry.original}: {line}"
    return f"# no position: {line}" if photo.lat is None else line
