import uuid

from django.db import models


class Basemap(models.Model):
    """A background for every map: an uploaded file, or a layer on somebody's tile server."""

    class Kind(models.TextChoices):
        XYZ = "xyz", "XYZ tiles"
        WMS = "wms", "WMS"
        VECTOR = "vector", "Uploaded vector map"
        RASTER = "raster", "Uploaded raster map"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=80)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.XYZ)
    credit = models.CharField(max_length=300, blank=True, help_text="Shown on the map, as text.")
    is_first = models.BooleanField(
        "show it first", default=False, help_text="People see it until they choose another."
    )
    is_imagery = models.BooleanField(
        "satellite or aerial imagery", default=False, help_text="Keeps its colours in dark mode."
    )
    min_zoom = models.PositiveSmallIntegerField(default=0)
    max_zoom = models.PositiveSmallIntegerField(
        "highest zoom", default=19, help_text="Closer in, its tiles are enlarged."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    url = models.CharField("address", max_length=1000, blank=True)
    wms_layers = models.CharField(
        "WMS layers", max_length=300, blank=True, help_text="Their names, with commas between."
    )
    is_gcj02 = models.BooleanField(
        "GCJ-02",
        default=False,
        help_text="For maps of China such as Amap's, which are drawn hundreds of metres off.",
    )

    file = models.CharField(max_length=200, blank=True)
    sha256 = models.CharField(max_length=64, null=True, unique=True)
    size_bytes = models.PositiveBigIntegerField(null=True)
    bounds = models.JSONField(null=True, help_text="West, south, east and north, in degrees.")

    class Meta:
        ordering = ["-is_first", "is_imagery", "-created_at"]

    def __str__(self) -> str:
        return self.name

    def covers(self, lat: float, lon: float) -> bool:
        if not self.bounds:
            return True
        west, south, east, north = self.bounds
        return bool(south <= lat <= north and west <= lon <= east)
