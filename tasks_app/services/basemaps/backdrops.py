"""The uploaded map behind a printed plan."""

import math
from dataclasses import dataclass
from urllib.parse import urlencode

from django.core import signing
from django.urls import reverse

from tasks_app.services.basemaps import library
from tasks_app.services.basemaps.grid import MAX_ZOOM, TILE_PX, Window, box_around

SALT = "basemap window"


@dataclass(frozen=True)
class Backdrop:
    uri: str
    credit: str


class Backdrops:
    """One query serves a whole report, and a picture is drawn only when it is fetched."""

    def __init__(self) -> None:
        self._basemaps = list(library.uploaded())

    def around(
        self, centre: tuple[float, float], width_m: float, height_m: float, width_px: int = 400
    ) -> Backdrop | None:
        """North is up. `width_px` is about its width on the page, which sets the names' size."""
        basemap = library.covering(self._basemaps, *centre)
        if basemap is None:
            return None
        box = box_around(*centre, width_m, height_m)
        zoom = min(math.log2(width_px / TILE_PX / (box[2] - box[0])), MAX_ZOOM)
        # Signed, so that nobody can ask for a picture of any size they like.
        window = signing.Signer(salt=SALT).sign_object([*box, max(zoom, 0)])
        path = reverse("basemap-picture", args=[basemap.pk])
        return Backdrop(f"{path}?{urlencode({'window': window})}", basemap.credit)


def window_in(signed: str) -> Window:
    """Raises BadSignature for one that `Backdrops` did not make."""
    left, top, right, bottom, zoom = signing.Signer(salt=SALT).unsign_object(signed)
    return Window((left, top, right, bottom), zoom)
