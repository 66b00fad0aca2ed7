"""The paper's kinds of figure, each as a file of its own."""

import io
import math
import re
from collections.abc import Sequence
from contextlib import suppress

from PIL import Image, ImageDraw, ImageOps

from selection.imaging import UnreadablePhoto, decode
from selection.photos import Photo
from selection.report.charts import silhouette_curve
from selection.report.page import templates
from selection.report.run import Run

CELL_PX, BOX_PX = 132, 5
MOST_CELLS = 600


def draw_figures(run: Run, photos: Sequence[Photo]) -> dict[str, bytes | None]:
    """By file name. The clusters and their silhouette are None unless photos have positions."""
    environment, curve = templates(photos), silhouette_curve(run.selection.silhouette)
    wanted = {"reduction": True, "clusters": run.cluster_count, "silhouette": curve}
    figure = environment.get_template("figure.svg")
    files = {
        f"{name}.svg": figure.render(name=name, run=run, curve=curve).encode()
        if can_be_drawn
        else None
        for name, can_be_drawn in wanted.items()
    }
    return files | {"picks.png": _boxed_picks(run, photos)}


def _boxed_picks(run: Run, photos: Sequence[Photo]) -> bytes:
    """The photos in the order of their names, as on a turntable, with a red box round each pick."""
    picks = set(run.selection.picks[:MOST_CELLS])
    readable = sorted((each for each in photos if not each.record.error), key=_by_number)
    step = max(1, math.ceil(len(readable) / MOST_CELLS))
    shown = [each for at, each in enumerate(readable) if at % step == 0 or each.id in picks]
    columns = max(1, round(math.sqrt(2 * len(shown))))
    rows = max(1, math.ceil(len(shown) / columns))
    sheet = Image.new("RGB", (columns * CELL_PX, rows * CELL_PX), "white")
    inner_px = CELL_PX - 2 * BOX_PX
    for at, photo in enumerate(shown):
        left, top = at % columns * CELL_PX, at // columns * CELL_PX
        if photo.id in picks:
            ImageDraw.Draw(sheet).rectangle(
                (left, top, left + CELL_PX - 1, top + CELL_PX - 1), "red"
            )
        with suppress(UnreadablePhoto, OSError), photo.open() as file:
            cell = ImageOps.fit(decode(file, 2 * CELL_PX), (inner_px, inner_px))
            sheet.paste(cell, (left + BOX_PX, top + BOX_PX))
    sheet.save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def _by_number(photo: Photo) -> str:
    """So that turn 5 comes before turn 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), photo.record.file)
