"""Previews are upright, in the right colours and free of metadata."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from harness.photo_files import encoded, exif_block, photo_bytes, xmp_packet
from selection import imaging
from selection.imaging import UnreadablePhoto, decode, encode_preview
from selection.metadata import read_record
from selection.records import FORMATS


def colour(content):
    return pytest.approx(decode(BytesIO(content), 16).getpixel((4, 4)), abs=4)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("format", FORMATS)
def test_upright_and_as_large_as_the_record_says(format, orientation):
    stored = Image.new("RGB", (96, 64), "grey")
    stored.paste("white", (0, 0, 48, 32))
    content = encoded(stored, format, exif=exif_block({0x0112: orientation}))
    stored.getexif()[0x0112] = orientation
    upright = ImageOps.exif_transpose(stored)
    image, record = decode(BytesIO(content), 500), read_record(BytesIO(content), "a")
    assert image.size == upright.size == (record.width_px, record.height_px)
    assert np.abs(np.asarray(image, float) - np.asarray(upright)).mean() < 4


def test_a_tiff_turned_by_its_xmp_alone():
    xmp = xmp_packet({"tiff": "http://ns.adobe.com/tiff/1.0/"}, {"tiff:Orientation": 6})
    content = encoded(Image.new("RGB", (96, 64)), "tiff", xmp=xmp)
    assert decode(BytesIO(content), 48).size == (32, 48)


@pytest.mark.parametrize(
    ("image", "format", "options", "expected"),
    [
        (("CMYK", (0, 255, 255, 0)), "jpeg", {}, (255, 0, 0)),
        (("RGB", (9, 99, 199)), "jpeg", {"progressive": True}, (9, 99, 199)),
        (("RGB", (9, 99, 199)), "jpeg", {"icc_profile": b"broken"}, (9, 99, 199)),
        (("L", 77), "jpeg", {}, (77, 77, 77)),
        (("I;16", 0x8080), "png", {}, (128, 128, 128)),
        (("I;16", 0x8080), "tiff", {}, (128, 128, 128)),
        (("I;16B", 0x8080), "tiff", {}, (128, 128, 128)),
        (("I;16", 0x8080), "heic", {}, (128, 128, 128)),
        (("F", 0.5), "tiff", {}, (128, 128, 128)),
        (("RGBA", (255, 0, 0, 0)), "png", {}, (255, 255, 255)),
        (("LA", (0, 128)), "png", {}, (127, 127, 127)),
        (("P", (9, 99, 199)), "png", {}, (9, 99, 199)),
        (("1", 1), "png", {}, (255, 255, 255)),
    ],
)
def test_colours(image, format, options, expected):
    assert colour(encoded(Image.new(image[0], (80, 80), image[1]), format, **options)) == expected


def test_a_colour_profile_is_applied():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    content = encoded(Image.new("RGB", (32, 32), "red"), "png", icc_profile=swapped)
    assert colour(content) == (0, 0, 255)


def test_bands_join_without_a_seam(monkeypatch):
    content = encoded(Image.radial_gradient("L").convert("RGBA"), "png")
    whole = decode(BytesIO(content), 40)
    monkeypatch.setattr(imaging, "_BAND_PIXELS", 3000)
    assert decode(BytesIO(content), 40).tobytes() == whole.tobytes()


def test_a_preview_is_small_and_holds_no_metadata():
    image = decode(BytesIO(photo_bytes(lat=1, lon=2, height_m=3)), 100)
    preview = Image.open(BytesIO(encode_preview(image)))
    assert (preview.size, [name for name, _ in preview.applist]) == ((100, 75), ["APP0"])


def test_a_cut_photo_names_the_cause():
    with pytest.raises(UnreadablePhoto, match="cut short"):
        decode(BytesIO(photo_bytes()[:5000]), 100)
