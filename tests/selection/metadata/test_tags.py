"""Position, time and direction, from tags as devices really write them."""

from datetime import datetime
from io import BytesIO
from zoneinfo import ZoneInfo

import pytest
from PIL import Image
from PIL.ExifTags import GPS, Base
from PIL.TiffImagePlugin import IFDRational

from harness.photo_files import DJI, encoded, exif_block, gps_position, xmp_packet
from selection.metadata import read_record, zone_at

VIENNA = gps_position(48.2, 16.37)
NOTHING = IFDRational(0, 0)
PIX4D = {"Camera": "http://pix4d.com/camera/1.0/"}
PANO = {"GPano": "http://ns.google.com/photos/1.0/panorama/"}
SKYDIO = {"drone-skydio": "https://www.skydio.com/drone-skydio/1.0/"}


def read(gps=None, camera=None, xmp=b"", zone=None, size=(36, 24)):
    content = encoded(Image.new("RGB", size), exif=exif_block(None, camera, gps), xmp=xmp)
    record = read_record(BytesIO(content), "a.jpg", zone=zone)
    assert record.error is None
    return record


@pytest.mark.parametrize(
    ("gps", "position"),
    [
        (gps_position(-33.45, -70.66), (-33.45, -70.66)),
        (gps_position(0, 32.5), (0, 32.5)),
        (gps_position(51.5, 0), (51.5, 0)),
        (gps_position(0, 0), None),
        (gps_position(108, 34), None),
        (VIENNA | {GPS.GPSLatitude: (NOTHING,) * 3}, None),
        (VIENNA | {GPS.GPSLatitude: (48.0, 30.0, NOTHING)}, (48.5, 16.37)),
        ({GPS.GPSLatitude: (48.0, 0.0, 0.0)}, None),
    ],
)
def test_position(gps, position):
    assert read(gps).position == position


def test_position_from_xmp_alone():
    tags = {"exif:GPSLatitude": "33,27.0S", "exif:GPSLongitude": "70,39,36W"}
    xmp = xmp_packet({"exif": "http://ns.adobe.com/exif/1.0/"}, tags)
    assert read(xmp=xmp).position == (-33.45, -70.66)


@pytest.mark.parametrize(("below", "altitude_m"), [(b"\0", 412), (b"\1", -412)])
def test_altitude_is_not_height(below, altitude_m):
    tags = {GPS.GPSAltitude: 412.0, GPS.GPSAltitudeRef: below, GPS.GPSHPositioningError: 4.7}
    record = read(VIENNA | tags)
    assert (record.altitude_m, record.height_m, record.accuracy_m) == (altitude_m, None, 4.7)


@pytest.mark.parametrize(
    ("gps", "heading_deg"),
    [
        ({GPS.GPSImgDirection: 0.0}, 0),
        ({GPS.GPSImgDirection: 360.0}, 0),
        ({GPS.GPSImgDirection: NOTHING}, None),
        ({GPS.GPSTrack: 90.0}, None),
        ({GPS.GPSImgDirection: 358.0, GPS.GPSImgDirectionRef: "M"}, pytest.approx(3.3, abs=0.5)),
    ],
)
def test_heading(gps, heading_deg):
    record = read(VIENNA | gps, {Base.DateTimeOriginal: "2026:05:01 10:00:00"})
    assert record.heading_deg == heading_deg


def gps_clock(day, *time):
    return {GPS.GPSDateStamp: day, GPS.GPSTimeStamp: tuple(map(float, time))}


@pytest.mark.parametrize(
    ("gps", "clock", "offset", "expected", "source"),
    [
        (VIENNA, "2026:07:01 12:00:00", "-04:00", "2026-07-01T12:00:00-04:00", "file"),
        (VIENNA, "2026:07:01 12:00:00", "   :  ", "2026-07-01T12:00:00+02:00", "file"),
        (VIENNA, "2026:01:01 12:00:00", None, "2026-01-01T12:00:00+01:00", "file"),
        (
            VIENNA | gps_clock("2026:06:30", 23, 0, 0),
            "2026:07:01 04:30:01",
            None,
            "2026-07-01T04:30:00+05:30",
            "file",
        ),
        (
            VIENNA | gps_clock("1970:01:01", 8, 0, 0),
            "2026:07:01 12:00:00",
            None,
            "2026-07-01T12:00:00+02:00",
            "file",
        ),
        (
            VIENNA | gps_clock("2006:11:15", 10, 0, 0),
            "2026:07:01 12:00:00",
            None,
            "2026-07-01T12:00:00+02:00",
            "file",
        ),
        (
            VIENNA | gps_clock("2026:07:01", 9, 35, 0),
            "2026:07:01 12:00:00",
            None,
            "2026-07-01T12:00:00+02:00",
            "file",
        ),
        (
            gps_clock("2026:07:01", 10, 0, 0),
            "    :  :     :  :  ",
            None,
            "2026-07-01T10:00:00+00:00",
            "file",
        ),
        (None, "2026:07:01 12:00:00", None, "2026-07-01T12:00:00+08:00", "assumed"),
        (VIENNA, "0000:00:00 00:00:00", None, None, None),
        (VIENNA, "1970:01:01 00:00:09", None, None, None),
    ],
)
def test_time(gps, clock, offset, expected, source):
    camera = {Base.DateTimeOriginal: clock} | ({Base.OffsetTimeOriginal: offset} if offset else {})
    record = read(gps, camera, zone=ZoneInfo("Asia/Shanghai"))
    assert (record.to_json()["taken_at"], record.sources.get("taken_at")) == (expected, source)


@pytest.mark.parametrize("point", [(90, 0), (-90, 0), (0, 180), (0, -180), (-40, -130)])
def test_every_place_has_a_zone(point):
    assert datetime(2026, 1, 1, tzinfo=zone_at(*point)).utcoffset() is not None


def prefixed(prefix, **values):
    return {f"{prefix}:{name}": value for name, value in values.items()}


def gimbal(prefix, yaw, pitch):
    angles = {"GimbalYawDegree": yaw, "GimbalPitchDegree": pitch, "GimbalRollDegree": "+0.00"}
    return prefixed(prefix, RelativeAltitude="+18.40", FlightYawDegree="131.5", **angles)


DRONES = {
    "dji": (xmp_packet(DJI, gimbal("drone-dji", -90, -30)), (18.4, 270, -30)),
    "dji facing north": (xmp_packet(DJI, gimbal("drone-dji", 0, -30)), (18.4, 0, -30)),
    "dji zeroed gimbal": (xmp_packet(DJI, gimbal("drone-dji", 0, 0)), (18.4, 131.5, None)),
    "dji other prefix": (xmp_packet({"n": DJI["drone-dji"]}, gimbal("n", 5, -9)), (18.4, 5, -9)),
    "dji undeclared prefix": (xmp_packet({}, gimbal("drone-dji", 5, -9)), (18.4, 5, -9)),
    "dji elements": (
        xmp_packet(
            DJI, elements="".join(f"<{k}>{v}</{k}>" for k, v in gimbal("drone-dji", 5, -9).items())
        ),
        (18.4, 5, -9),
    ),
    "parrot": (
        xmp_packet(
            PIX4D | {"drone-parrot": "http://www.parrot.com/drone-parrot/1.0/"},
            prefixed("drone-parrot", CameraYawDegree=-45, CameraPitchDegree=-20)
            | prefixed("Camera", AboveGroundAltitude="101/4", Pitch=70),
        ),
        (25.25, 315, -20),
    ),
    "skydio attributes": (
        xmp_packet(
            SKYDIO,
            elements='<drone-skydio:CameraOrientationFLU drone-skydio:Yaw="1"/>'
            '<drone-skydio:CameraOrientationNED drone-skydio:Pitch="-7" drone-skydio:Yaw="127"/>',
        ),
        (None, 127, -7),
    ),
    "skydio elements": (
        xmp_packet(
            SKYDIO,
            elements='<drone-skydio:CameraOrientationNED rdf:parseType="Resource">'
            "<drone-skydio:Pitch>-7</drone-skydio:Pitch><drone-skydio:Yaw>127</drone-skydio:Yaw>"
            "</drone-skydio:CameraOrientationNED>",
        ),
        (None, 127, -7),
    ),
    "autel straight down": (
        xmp_packet(PIX4D, prefixed("Camera", Yaw=-10, Pitch=0)),
        (None, 350, -90),
    ),
    "autel oblique": (xmp_packet(PIX4D, prefixed("Camera", Yaw=10, Pitch=60)), (None, 10, -30)),
    "autel from the horizon": (
        xmp_packet(PIX4D, prefixed("Camera", Yaw=10, Pitch=-45)),
        (None, 10, -45),
    ),
    "nonsense": (
        xmp_packet(PIX4D, prefixed("Camera", Yaw="nan", Pitch="1e999")),
        (None, None, None),
    ),
}


@pytest.mark.parametrize("drone", DRONES)
def test_drones(drone):
    xmp, expected = DRONES[drone]
    record = read(xmp=xmp)
    assert (record.height_m, record.heading_deg, record.pitch_deg) == expected


def test_xmp_entities_are_never_expanded():
    packet = b'<!DOCTYPE x [<!ENTITY a "12">]><x:xmpmeta drone-dji:RelativeAltitude="&a;"/>'
    assert read(xmp=packet).height_m is None


def test_field_of_view_runs_across_the_upright_photo():
    camera = {Base.FocalLengthIn35mmFilm: 18}
    assert read(camera=camera).fov_deg == 90
    assert read(camera=camera, size=(24, 36)).fov_deg == 67.4
    assert read(camera={Base.FocalLength: 4.2}).fov_deg is None


def test_only_a_full_panorama_looks_every_way():
    tags = prefixed("GPano", ProjectionType="equirectangular", FullPanoWidthPixels=8000)
    assert read(xmp=xmp_packet(PANO, tags)).looks_every_way
    tags["GPano:CroppedAreaImageWidthPixels"] = 2000
    assert read(xmp=xmp_packet(PANO, tags)).fov_deg == 90
