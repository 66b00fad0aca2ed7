"""The ZIP as OpenDroneMap reads it."""

import json
from io import BytesIO

import pytest
from PIL import Image
from PIL.ExifTags import GPS, Base

from harness.photo_files import DJI, encoded, exif_block, gps_position, photo_bytes, xmp_packet
from selection.imaging import decode
from selection.metadata import read_record
from tests.support.web import TARGET
from tests.tasks_app.campaigns.builders import send
from tests.tasks_app.campaigns.test_exports import archive_of

SPOT = {"lat": 34.2462, "lon": 108.9041}


def tagged(format, altitude_m=452.0, orientation=1):
    image = Image.new("RGB", (64, 48), "white")
    image.paste("black", (0, 0, 32, 24))
    gps = gps_position(*TARGET) | {GPS.GPSAltitude: altitude_m}
    camera = {Base.DateTimeOriginal: "2026:03:14 10:30:00", Base.FocalLengthIn35mmFilm: 26}
    exif = exif_block({Base.Orientation: orientation, Base.Make: "Maker"}, camera, gps)
    xmp = xmp_packet(DJI, {"drone-dji:RelativeAltitude": "+40"})
    return encoded(image, format, exif=exif, xmp=xmp)


def listed(archive):
    lines = archive.read("geo.txt").decode().splitlines()[1:]
    return {line.split()[0]: line.split()[3:] for line in lines if not line.startswith("#")}


@pytest.mark.parametrize("format", ["heic", "avif", "webp"])
def test_a_format_that_odm_skips_gets_an_upright_jpeg_copy_with_its_tags(api, task, format):
    content = tagged(format, orientation=6)
    send(api, task, content, f"a.{format}")
    archive = archive_of(api, task)
    (row,) = json.loads(archive.read("manifest.json"))["photos"]
    assert (row["path"], archive.read(row["path"])) == (f"originals/a.{format}", content)
    assert [each for each in archive.namelist() if "images/" in each] == [f"images/{row['name']}"]
    copy = archive.read(f"images/{row['name']}")
    original, copied = (read_record(BytesIO(each), "a").to_json() for each in (content, copy))
    assert copied == original | {"format": "jpeg"}
    assert Image.open(BytesIO(copy)).getexif()[Base.Make] == "Maker"
    corners = [decode(BytesIO(each), 64).getpixel((44, 4))[0] for each in (content, copy)]
    assert max(corners) < 20


@pytest.mark.parametrize("suffix", ["jpeg", "heic"])
def test_a_removed_position_does_not_reach_odm(api, task, suffix):
    content = tagged(suffix)
    photo = send(api, task, content, f"a.{suffix}")
    api.patch(f"/api/v1/photos/{photo.pk}/", {"unknown": ["lat", "lon"]}, format="json")
    archive = archive_of(api, task)
    assert archive.read(f"originals/a.{suffix}") == content
    (name,) = (each for each in archive.namelist() if "images/" in each)
    copied = read_record(BytesIO(archive.read(name)), name)
    assert copied.position is None and copied.fov_deg


def test_a_copy_does_not_take_another_photos_name(api, task):
    send(api, task, tagged("webp"), "a.webp")
    send(api, task, tagged("jpeg"), "a.webp.jpg")
    assert len({each for each in archive_of(api, task).namelist() if "images/" in each}) == 2


def test_an_original_that_cannot_be_decoded_is_kept_and_named(api, task):
    content = photo_bytes(format="avif")
    start = content.index(b"mdat") + 4
    send(api, task, content[:start] + bytes(len(content) - start), "a.avif")
    archive = archive_of(api, task)
    assert "originals/a.avif" in archive.namelist()
    assert "originals/a.avif" in archive.read("README.txt").decode()


def test_geo_txt_lists_only_what_the_files_lack_and_levels_its_altitudes(api, task):
    for seed, (name, altitude_m) in enumerate([("android.jpg", 380), ("ios.jpg", 414)]):
        browser = json.dumps(SPOT | {"altitude_m": altitude_m})
        send(api, task, photo_bytes(seed), name, browser=browser)
    assert listed(archive_of(api, task)) == {"android.jpg": [], "ios.jpg": []}

    send(api, task, tagged("jpeg"), "rtk.jpg")
    moved = send(api, task, tagged("jpeg", altitude_m=454.0), "moved.jpg")
    api.patch(f"/api/v1/photos/{moved.pk}/", SPOT, format="json")
    assert listed(archive_of(api, task)) == {
        "android.jpg": ["414.50"],
        "ios.jpg": ["414.50"],
        "moved.jpg": ["454.00"],
    }
