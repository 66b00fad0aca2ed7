"""Pictures cut from a map whose tiles are pictures already."""

import io

from PIL import Image, UnidentifiedImageError

from tasks_app.services.basemaps.grid import Tile, Window

FORMATS = ("PNG", "JPEG", "WEBP", "AVIF")
SHARPNESS = 2  # Pixels for each of the window's, for print and for phones' screens.


def type_of(content: bytes) -> str | None:
    try:
        return Image.open(io.BytesIO(content), formats=FORMATS).get_format_mimetype()
    except UnidentifiedImageError:
        return None


def draw(window: Window, tiles: dict[Tile, bytes]) -> bytes:
    """A WebP picture, which is clear where there is no tile."""
    scale, (left, top, right, bottom) = window.world_px * SHARPNESS, window.box
    width, height = (max(1, round(side * SHARPNESS)) for side in window.size_px)
    picture = Image.new("RGBA", (width, height))
    for tile in sorted(tiles):  # The coarsest first, so that finer ones lie on top.
        try:
            source = Image.open(io.BytesIO(tiles[tile]), formats=FORMATS).convert("RGBA")
        except OSError:
            continue  # A damaged tile leaves a gap.
        west, north, east, south = tile.box
        xs, ys = (max(west, left), min(east, right)), (max(north, top), min(south, bottom))
        x0, x1 = (round((x - left) * scale) for x in xs)
        y0, y1 = (round((y - top) * scale) for y in ys)
        u0, u1 = ((x - west) / (east - west) * source.width for x in xs)
        v0, v1 = ((y - north) / (south - north) * source.height for y in ys)
        if x1 > x0 and y1 > y0:
            picture.paste(source.resize((x1 - x0, y1 - y0), box=(u0, v0, u1, v1)), (x0, y0))
    encoded = io.BytesIO()
    picture.save(encoded, "WEBP", quality=70, method=2)
    return encoded.getvalue()
