"""Kinds of file that users of other photo tools have reported as misread."""

import struct
from io import BytesIO

import pytest
from PIL import Image
from PIL.ExifTags import GPS, Base

from harness.photo_files import (
    DJI,
    encoded,
    exif_block,
    gps_position,
    photo_bytes,
    textured_image,
    xmp_packet,
)
from selection import select_folder
from selection.imaging import decode
from selection.metadata import merge, read_record, refusals
from selection.prefilter import Status, judge
from selection.task import TaskSpec

VIENNA = gps_position(48.2, 16.37)
SKYDIO = {"drone-skydio": "https://www.skydio.com/drone-skydio/1.0/"}


def read(name="a.jpg", xmp=b"", **directories):
    content = encoded(Image.new("RGB", (36, 24)), exif=exif_block(**directories), xmp=xmp)
    return read_record(BytesIO(content), name)


def dji(**tags):
    return xmp_packet(DJI, {f"drone-dji:{name}": value for name, value in tags.items()})


def window(start, end):
    times = {"starts_at": f"2026-03-14T{start}+01:00", "ends_at": f"2026-03-14T{end}+01:00"}
    return TaskSpec.from_json(times)


@pytest.mark.parametrize("gps_time", [(8.0, 28.0, 0.0), (10.0, 30.0, 0.0)], ids=["stale", "local"])
def test_two_clocks_that_disagree_need_review_only_when_it_matters(gps_time):
    gps = VIENNA | {GPS.GPSDateStamp: "2026:03:14", GPS.GPSTimeStamp: gps_time}
    record = read(camera={Base.DateTimeOriginal: "2026:03:14 10:30:00"}, gps=gps)
    assert record.other_taken_at.isoformat() == "2026-03-14T10:30:00+01:00"
    windows = [("10:00", "11:00"), ("09:00", "12:00"), ("13:00", "14:00")]
    statuses = [judge(record, window(*each)).status for each in windows]
    assert statuses == [Status.UNKNOWN, Status.PASSED, Status.FAILED]
    assert merge(record, {}, {"taken_at": "2026-03-14T10:30"}).other_taken_at is None


def test_two_clocks_that_agree_are_one_reading():
    gps = VIENNA | {GPS.GPSDateStamp: "2026:03:14", GPS.GPSTimeStamp: (9.0, 29.0, 0.0)}
    record = read(camera={Base.DateTimeOriginal: "2026:03:14 10:30:00"}, gps=gps)
    assert record.other_taken_at is None


@pytest.mark.parametrize(
    ("yaw", "pitch", "roll", "heading_deg"),
    [(-150, -90, 180, 30), (-150, -45, -179.9, 30), (30, -10, 180, 30), (-150, -90, 0, 210)],
)
def test_a_gimbal_that_writes_a_half_turn_of_roll(yaw, pitch, roll, heading_deg):
    angles = {"GimbalYawDegree": yaw, "GimbalPitchDegree": pitch, "GimbalRollDegree": roll}
    record = read(xmp=dji(**angles, FlightYawDegree=30))
    assert (record.heading_deg, record.pitch_deg) == (heading_deg, pitch)


@pytest.mark.parametrize("seed", range(8))
def test_a_jpeg_that_lacks_only_its_end_marker_is_whole(seed):
    whole = photo_bytes(seed, size=(200 + seed * 7, 120))
    assert read_record(BytesIO(whole[:-2]), "a.jpg").error is None
    assert decode(BytesIO(whole[:-2]), 300).tobytes() == decode(BytesIO(whole), 300).tobytes()
    assert read_record(BytesIO(whole[:-200]), "a.jpg").error == refusals.CUT_SHORT


def test_a_big_endian_bigtiff_is_refused_by_its_kind():
    content = b"MM\0+" + struct.pack(">HHQQQ", 8, 0, 16, 0, 0)
    assert read_record(BytesIO(content), "a.tif").error == refusals.OTHER_FORMAT


@pytest.mark.parametrize(
    ("saved", "stated_size", "fov_deg"),
    [
        ("2026:03:14 10:30:00", (36, 24), 39.6),
        ("2026:03:15 20:00:00", (36, 24), None),
        ("2026:03:15 20:00:00", (72, 48), 71.5),
    ],
)
def test_a_size_that_an_editor_wrote_does_not_measure_the_sensor(saved, stated_size, fov_deg):
    camera = {
        Base.DateTimeOriginal: "2026:03:14 10:30:00",
        Base.FocalLength: 25.0,
        Base.FocalPlaneXResolution: 20.0,
        Base.FocalPlaneResolutionUnit: 3,
        Base.ExifImageWidth: stated_size[0],
        Base.ExifImageHeight: stated_size[1],
    }
    assert read(main={Base.DateTime: saved}, camera=camera).fov_deg == fov_deg


def test_a_drone_that_states_no_height_is_not_at_hand_height():
    angles = '<drone-skydio:CameraOrientationNED drone-skydio:Pitch="-60" drone-skydio:Yaw="10"/>'
    task = TaskSpec(max_height_m=3)
    assert judge(read(xmp=xmp_packet(SKYDIO, elements=angles)), task).status == Status.UNKNOWN
    assert judge(read(), task).status == Status.PASSED


@pytest.mark.parametrize(
    ("name", "xmp", "is_thermal"),
    [
        ("card/DJI_0010_T.JPG", dji(RelativeAltitude=40), True),
        ("renamed.jpg", dji(ImageSource="InfraredCamera"), True),
        ("S1.JPG", xmp_packet(SKYDIO, {"drone-skydio:CameraSource": "INFRARED"}), True),
        ("DJI_0010_W.JPG", dji(ImageSource="WideCamera"), False),
        ("DJI_0010_T.JPG", b"", False),
    ],
)
def test_a_thermal_picture_is_known(name, xmp, is_thermal):
    assert read(name, xmp).is_thermal == is_thermal


def test_picks_come_from_the_colour_camera_where_there_is_one(tmp_path):
    for seed, name in enumerate(["1_T", "1_W", "2_T"]):
        moment = f"2026-03-14T10:3{name[0]}:00"
        image = textured_image(seed)
        content = photo_bytes(image=image, lat=48.2, lon=16.37, taken_at=moment, height_m=40)
        (tmp_path / f"DJI_{name}.JPG").write_bytes(content)
    reasons = {each.file: each.reason for each in select_folder(tmp_path, budget=3).photos}
    assert "DJI_1_W.JPG is the same shot" in reasons["DJI_1_T.JPG"]
    assert "thermal" not in reasons["DJI_2_T.JPG"]
