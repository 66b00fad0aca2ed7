"""The layers that every map offers, in the order in which it tries them."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from django.utils.html import escape
from django.utils.translation import gettext as _

from tasks_app.models import Basemap
from tasks_app.services.basemaps import pictures

SUBDOMAINS = "abc"  # What Leaflet puts for {s}.


@dataclass(frozen=True)
class Layer:
    id: str
    name: str
    kind: str
    url: str
    credit_html: str
    min_zoom: int = 0
    max_zoom: int = 19
    bounds: list[float] | None = None
    wms_layers: str = ""
    is_imagery: bool = False
    is_gcj02: bool = False

    @property
    def origins(self) -> set[str]:
        """Spelt out, since a policy cannot say `t*.example.org`."""
        addresses = (urlsplit(self.url.replace("{s}", each)) for each in SUBDOMAINS)
        return {f"{each.scheme}://{each.netloc}" for each in addresses if each.netloc}


def offered(with_uploaded_imagery: bool = True) -> list[Layer]:
    """What an admin put first, then uploaded maps, then TILE_URL, then the other layers.

    An orthophoto can show people and their homes, so the public is not told its address.
    """
    basemaps = [
        each
        for each in Basemap.objects.all()
        if with_uploaded_imagery or not (each.file and each.is_imagery)
    ]
    ahead = [_layer(each) for each in basemaps if each.is_first or each.file]
    behind = [_layer(each) for each in basemaps if not (each.is_first or each.file)]
    config: dict[str, Any] = settings.LEAFLET_CONFIG
    url, options = config["TILES"][0][1:]
    site = Layer("site", _("Online map"), Basemap.Kind.XYZ, url, options["attribution"])
    return [*ahead, site, *behind]


def tile_url(basemap: Basemap) -> str:
    first = reverse("basemap-tile", args=[basemap.pk, 0, 0, 0])
    return first.removesuffix("0/0/0") + "{z}/{x}/{y}"


def _layer(basemap: Basemap) -> Layer:
    return Layer(
        basemap.pk.hex,
        basemap.name,
        basemap.kind,
        tile_url(basemap) if basemap.file else basemap.url,
        escape(basemap.credit),
        *pictures.zoom_range(basemap),
        basemap.bounds,
        basemap.wms_layers,
        basemap.is_imagery,
        basemap.is_gcj02,
    )
