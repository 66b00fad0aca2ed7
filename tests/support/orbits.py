"""Simulated orbits of a building, for the tests of 3D sets."""

from functools import cache
from io import BytesIO

from PIL import ExifTags, Image

from selection.geo import destination
from selection.simulation import render_view

CENTRE = (34.246, 108.904)
RANGE_M = 45


@cache
def shot_from(bearing_deg, *, has_gps=True, is_turned=False):
    """A JPEG that faces the building. A turned one is stored on its side, as phones do."""
    image = render_view(bearing_deg, RANGE_M, size=(640, 480), height_m=8, fov_deg=60)
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.FocalLengthIn35mmFilm: 30}
    if has_gps:
        (lat, lon), tags = destination(CENTRE, bearing_deg, RANGE_M), ExifTags.GPS
        exif[ExifTags.IFD.GPSInfo] = {
            tags.GPSLatitudeRef: "N",
            tags.GPSLatitude: (lat // 1, lat * 60 % 60 // 1, lat * 3600 % 60),
            tags.GPSLongitudeRef: "E",
            tags.GPSLongitude: (lon // 1, lon * 60 % 60 // 1, lon * 3600 % 60),
            tags.GPSImgDirectionRef: "T",
            tags.GPSImgDirection: float((bearing_deg + 180) % 360),
        }
    if is_turned:
        image, exif[ExifTags.Base.Orientation] = image.transpose(Image.Transpose.ROTATE_90), 6
    image.save(file := BytesIO(), "JPEG", quality=90, exif=exif)
    return file.getvalue()


def save_orbit(folder, bearings_deg, **options):
    folder.mkdir(exist_ok=True)
    for bearing_deg in bearings_deg:
        (folder / f"from {bearing_deg}.jpg").write_bytes(shot_from(bearing_deg, **options))
    return folder


def bearing_of(name):
    return int(name.removesuffix(".jpg")[5:])
