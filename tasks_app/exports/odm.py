"""OpenDroneMap's image geolocation file: a projection, then `name x y [z]` for each image."""

from collections.abc import Iterable, Iterator

from tasks_app.exports.contents import Original, Row


def geo_txt(photos: Iterable[Row]) -> Iterator[bytes]:
    """Angles are left out: they need a roll, which is not known, and zeros would be believed."""
    yield b"EPSG:4326\n"
    for photo in photos:
        yield f"{_line(photo)}\n".encode()


def _line(photo: Row) -> str:
    line = str(photo["name"])
    if photo["lat"] is not None:
        line += f" {photo['lon']:.8f} {photo['lat']:.8f}"
        if photo["altitude_m"] is not None:
            line += f" {photo['altitude_m']:.2f}"
    if photo["original"] != Original.ARRIVED:
        return f"# original {photo['original']}: {line}"
    return f"# no position: {line}" if photo["lat"] is None else line
