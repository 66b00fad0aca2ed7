"""Formats, refusals and limits, on sound, cut and mutated files."""

import json
import struct
import subprocess
import sys
from contextlib import suppress
from functools import cache
from io import BytesIO
from random import Random

import pytest
from PIL import Image
from PIL.ExifTags import Base

from harness.photo_files import encoded, exif_block, gps_position, photo_bytes, textured_image
from selection.imaging import UnreadablePhoto, decode
from selection.metadata import MAX_FILE_BYTES, read_head, read_record, refusals
from selection.records import FORMATS, PhotoRecord

TAGS = {"lat": 48.2, "lon": -16.37, "heading_deg": 12, "height_m": 30, "accuracy_m": 5}
REASONS = {value for name, value in vars(refusals).items() if name.isupper()}


@cache
def sample(format):
    return photo_bytes(size=(96, 64), format=format, taken_at="2026-03-14T10:00+08:00", **TAGS)


def read(content, name="a.jpg"):
    return read_record(BytesIO(content), name)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_gives_the_same_record_whatever_its_name(format):
    record = read(sample(format))
    assert (record.format, record.width_px, record.height_px) == (format, 96, 64)
    assert {name: getattr(record, name) for name in TAGS} == TAGS
    assert record.taken_at.isoformat() == "2026-03-14T10:00:00+08:00"
    assert PhotoRecord.from_json(record.to_json()) == record


@pytest.mark.parametrize(
    "trailer", [bytes(70_000), b"\0\0\0\x18ftypmp42" + Random(0).randbytes(300_000), b"\n"], ids=len
)
@pytest.mark.parametrize("format", FORMATS)
def test_padding_and_motion_photos_are_taken(format, trailer):
    assert read(sample(format) + trailer) == read(sample(format))


def test_png_tags_after_the_pixels():
    plain, block = (
        encoded(textured_image(size=(8, 8)), "png"),
        exif_block({0x0112: 1, 0x0132: "2026:03:14 10:00:00"}),
    )
    chunk = struct.pack(">I4s", len(block), b"eXIf") + block + bytes(4)
    assert read(plain[:-12] + chunk + plain[-12:]).taken_at.day == 14


def test_an_embedded_thumbnail_does_not_hide_a_cut():
    whole, thumbnail = sample("jpeg"), photo_bytes(size=(16, 16))
    content = whole[:2] + struct.pack(">HH", 0xFFE1, len(thumbnail) + 2) + thumbnail + whole[2:]
    assert read(content) == read(whole)
    assert read(content[:-200]).error == refusals.CUT_SHORT


@pytest.mark.parametrize(
    ("content", "name", "reason"),
    [
        (b"", "a.jpg", refusals.EMPTY),
        (b"<html>Sign in first</html>", "a.jpg", refusals.NOT_A_PHOTO),
        (b"\0\0\0\x14ftypqt  \0\0\0\0qt  ", "a.jpg", refusals.VIDEO),
        (b"G@\0\x10" * 9, "00001.MTS", refusals.VIDEO),
        (b"\0\0\0\x14ftypcrx \0\0\0\0isom", "a", refusals.RAW),
        (b"II*\0\x10\0\0\0CR\2\0" + bytes(9), "a", refusals.RAW),
        (b"FUJIFILMCCD-RAW 0201", "a", refusals.RAW),
        (
            encoded(Image.new("L", (8, 8)), "tiff", tiffinfo={0xC612: b"\1\4\0\0"}),
            "a.tif",
            refusals.RAW,
        ),
        (encoded(Image.new("L", (8, 8)), "tiff"), "a.NEF", refusals.RAW),
        (encoded(Image.new("L", (8, 8)), "gif"), "a.jpg", refusals.OTHER_FORMAT),
        (b"PK\3\4" + bytes(30), "a.jpg", refusals.ARCHIVE),
    ],
    ids=range(11),
)
def test_refusals_name_the_cause(content, name, reason):
    assert read(content, name) == PhotoRecord(file=name, error=reason)


@pytest.mark.parametrize("format", FORMATS)
def test_a_cut_file_is_refused_and_its_head_never_misleads(format):
    content, whole = sample(format), read(sample(format))
    for length in [*range(16, 900), *Random(0).sample(range(900, len(content) - 64), 100)]:
        assert read(content[:length]).error in (refusals.CUT_SHORT, refusals.DAMAGED), length
        assert read_head(content[:length], "a.jpg") in (None, whole), length
    assert read_head(content[:-1], "a.jpg") in (None, whole)


def test_a_phone_photos_head_is_enough():
    assert read_head(sample("jpeg")[:1500], "a.jpg") == read(sample("jpeg"))
    # Phones put a HEIC's tags before its pixels; this encoder puts them last.
    assert read_head(sample("heic"), "a.jpg") == read(sample("heic"))
    assert read_head(b"", "a.jpg") is None


def test_a_broken_tag_does_not_cost_the_position():
    block = bytearray(exif_block({Base.Make: "A maker's name"}, gps=gps_position(48.2, 16.37)))
    struct.pack_into(">I", block, block.index(Base.Make.to_bytes(2)) + 8, 60_000)
    assert read(encoded(Image.new("RGB", (8, 8)), exif=bytes(block))).position == (48.2, 16.37)


def mutated(content, random):
    changed = bytearray(content)
    for _ in range(random.choice((1, 2, 8))):
        at = random.randrange(min(1200, len(changed))) * random.choice((1, 1, -1))
        patch = random.choice(
            (b"\0", b"\xff" * 4, bytes([random.randrange(19)]), random.randbytes(2))
        )
        changed[at : at + random.choice((len(patch),) * 9 + (0,))] = patch
    return bytes(changed)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format", FORMATS)
def test_a_mutated_file_gives_a_record_or_a_named_refusal(format):
    random = Random(format)
    for turn in range(1000):
        content = mutated(sample(format), random)
        record = read(content)
        json.dumps(record.to_json(), allow_nan=False)
        assert record.error in REASONS or record.width_px * record.height_px > 0
        assert abs(record.lat or 0) <= 90 and 0 <= (record.heading_deg or 0) < 360
        read_head(content[:1000], "a.jpg")
        if turn % 20 == 0 and not record.error and record.width_px * record.height_px < 10**6:
            with suppress(UnreadablePhoto):
                assert decode(BytesIO(content), 32).mode == "RGB"


def claiming(side_px):
    content = sample("jpeg")
    at = content.index(b"\xff\xc0\0\x11") + 5
    return content[:at] + struct.pack(">HH", side_px, side_px) + content[at + 4 :]


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory cap")
def test_limits_hold_under_a_memory_cap_with_no_heavy_imports(tmp_path):
    (tmp_path / "at-limit").write_bytes(claiming(15_800))
    (tmp_path / "pixels").write_bytes(claiming(60_000))
    (tmp_path / "segments").write_bytes(b"\xff\xd8" + b"\xff\xe5\0\2" * 500_000)
    with (tmp_path / "bytes").open("wb") as file:
        file.write(sample("jpeg"))
        file.truncate(MAX_FILE_BYTES + 1)
    script = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
from selection.imaging import decode
from selection.metadata import read_record
for name in ("pixels", "bytes", "segments"):
    print(read_record(open(name, "rb"), name).error)
print(decode(open("at-limit", "rb"), 100).size, {"cv2", "scipy", "sklearn"} & set(sys.modules))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    expected = [
        refusals.TOO_MANY_PIXELS,
        refusals.TOO_MANY_BYTES,
        refusals.DAMAGED,
        "(100, 100) set()",
    ]
    assert done.stdout.splitlines() == expected, done.stderr
