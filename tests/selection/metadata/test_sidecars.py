"""Values that come beside a photo: XMP and Takeout sidecars, and GPX tracks."""

import json
from contextlib import suppress
from io import BytesIO
from random import Random

import pytest
from click.testing import CliRunner

from harness.photo_files import gpx_track, photo_bytes, takeout_sidecar, xmp_sidecar
from selection.folder import load_folder
from selection.metadata import merge, read_record
from selection.metadata.refusals import UnreadableSidecar
from selection.metadata.sidecars import SidecarNames, read_sidecar
from selection.metadata.tracks import Track
from selection.tables.files import TableError
from triselect.cli import main

LONG = "a_name_that_is_far_too_long_for_takeout_to_keep_whole.jpg"
WALK = gpx_track(
    ("2026-03-14T09:29:55Z", 48.2, 16.37),
    ("2026-03-14T09:30:15Z", 48.2004, 16.37),
    ("2026-03-14T10:00:00Z", 48.2005, 16.37),
    ("2026-03-14T10:30:00Z", 48.3, 16.37),
)


def record_of(**tags):
    return read_record(BytesIO(photo_bytes(size=(16, 16), **tags)), "a.jpg")


def load(folder, files, table=None, **tags):
    for name, content in {"a.jpg": photo_bytes(size=(16, 16), **tags), **files}.items():
        (folder / name).write_bytes(content)
    (photo,) = load_folder(folder, table=table and folder / table)
    return photo.record


@pytest.mark.parametrize(
    ("photo", "sidecar"),
    [
        ("x/a.jpg", "x/a.jpg.xmp"),
        ("a.JPG", "A.XMP"),
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a.jpg", "a.jpg.supplemental-me.json"),
        ("a.jpg", "a.jpg..json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json"),
        ("b (1).jpg", "b (1).jpg.supplemental-metadata.json"),
        ("c-edited.jpg", "c.jpg.json"),
        (LONG, f"{LONG[:46]}.json"),
        ("cafe\u0301.jpg", "café.jpg.xmp"),
    ],
)
def test_a_sidecar_is_found_by_its_name(photo, sidecar):
    strangers = ["y/a.jpg.xmp", "a.png.xmp", "a.jpg(2).json", "aa.jpg.json", "metadata.json"]
    assert SidecarNames([*strangers, sidecar]).of(photo) == [sidecar]
    assert SidecarNames(strangers).of(photo) == []


def test_a_sidecar_beats_the_file_and_settles_its_zone(tmp_path):
    sidecar = xmp_sidecar(48.2, 16.37, GPSImgDirection="900/10")
    record = load(tmp_path, {"a.xmp": sidecar}, taken_at="2026-03-14T10:30", heading_deg=5)
    assert (record.position, record.heading_deg) == ((48.2, 16.37), 90)
    assert record.taken_at.isoformat() == "2026-03-14T10:30:00+01:00"
    assert record.sources["lat"] == record.sources["heading_deg"] == "sidecar"


def test_a_sidecar_that_repeats_the_file_changes_nothing(tmp_path):
    tags = {"lat": 48.2000012, "lon": 16.37, "accuracy_m": 0.02, "taken_at": "2026-03-14T10:30Z"}
    sidecars = {
        "a.xmp": xmp_sidecar(48.2, 16.37, DateTimeOriginal="2026-03-14T10:30:00"),
        "a.json": takeout_sidecar(48.2, 16.37, "2026-03-14T10:30Z"),
    }
    assert load(tmp_path, sidecars, **tags) == record_of(**tags)


def test_takeouts_time_fills_a_gap_but_only_rivals_the_cameras(tmp_path):
    sidecar = {"a.jpg.json": takeout_sidecar(48.2, 16.37, "2026-03-14T09:30Z")}
    bare = load(tmp_path, sidecar)
    assert bare.taken_at.isoformat() == "2026-03-14T10:30:00+01:00"
    assert (bare.sources["taken_at"], bare.altitude_m) == ("sidecar", None)
    timed = load(tmp_path, sidecar, taken_at="2026-03-14T18:30")
    assert (timed.taken_at.hour, timed.other_taken_at) == (18, bare.taken_at)


def test_a_sidecar_with_no_values_or_a_fault_leaves_the_photo_whole(tmp_path, caplog):
    sidecars = {"a.json": takeout_sidecar(0, 0, "1970-01-01T00:00Z"), "a.xmp": b"<x:xmp"}
    assert load(tmp_path, sidecars, lat=1, lon=2) == record_of(lat=1, lon=2)
    assert "a.xmp' is not used" in caplog.text and "a.json" not in caplog.text


@pytest.mark.parametrize(
    ("taken_at", "lat"),
    [
        ("2026-03-14T09:30:00Z", 48.2001),
        ("2026-03-14T10:30:00", 48.2001),  # Read in the track's zone.
        ("2026-03-14T09:29:40Z", 48.2),
        ("2026-03-14T09:20:00Z", None),
        ("2026-03-14T09:45:07Z", 48.20045),  # The logger slept while they stood.
        ("2026-03-14T10:15:00Z", None),  # It was off while they travelled.
        (None, None),
    ],
)
def test_a_track_places_a_photo_only_where_it_knows(taken_at, lat):
    assert Track(BytesIO(WALK)).values_for(record_of(taken_at=taken_at)).get("lat") == (
        lat and pytest.approx(lat, abs=1e-6)
    )


def test_a_track_crosses_the_date_line():
    gpx = gpx_track(("2026-03-14T09:30:00Z", -16, 179.999), ("2026-03-14T09:30:40Z", -16, -179.997))
    values = Track(BytesIO(gpx)).values_for(record_of(taken_at="2026-03-14T09:30:20Z"))
    assert values["lon"] == pytest.approx(-179.999)


def test_a_track_never_moves_a_photo_that_has_a_position(tmp_path):
    tags = {"taken_at": "2026-03-14T09:30Z", "lat": 1, "lon": 2}
    assert load(tmp_path, {"t.gpx": WALK}, "t.gpx", **tags).position == (1, 2)


@pytest.mark.parametrize(
    ("gpx", "cause"),
    [(WALK, "from 2026-03-14 10:29"), (WALK[:-9], "damaged"), (gpx_track(), "no track points")],
)
def test_a_track_of_no_use_says_why(tmp_path, gpx, cause):
    with pytest.raises(TableError, match=cause):
        load(tmp_path, {"t.gpx": gpx}, "t.gpx", taken_at="2026-03-15T10:30")


def test_inspect_shows_each_values_source(tmp_path):
    sidecar = xmp_sidecar(0, 0, GPSImgDirection="45")
    load(tmp_path, {"t.gpx": WALK, "a.xmp": sidecar}, taken_at="2026-03-14T10:30")
    command = ["inspect", str(tmp_path / "a.jpg"), "--metadata", str(tmp_path / "t.gpx")]
    (record,) = json.loads(CliRunner().invoke(main, [*command, "--json"]).output)
    assert (record["sources"]["lat"], record["sources"]["heading_deg"]) == ("track", "sidecar")
    table = CliRunner().invoke(main, command).output
    assert "16.370000 g" in table and "45° s" in table and "from the GPS track" in table


def test_a_person_can_remove_what_any_source_says():
    record = record_of(lat=1, lon=2, accuracy_m=5, heading_deg=3, taken_at="2026-03-14T10:30")
    browser, beside = {"magnetic_heading_deg": 9}, {"sidecar": {"lat": 3, "lon": 4}}
    typed = dict.fromkeys(["lat", "lon", "heading_deg", "taken_at"])
    assert merge(record, browser, typed, beside=beside) == record_of()


def test_a_mutated_sidecar_or_track_is_read_or_refused():
    random, record = Random(0), record_of(taken_at="2026-03-14T10:30")
    samples = {
        "a.xmp": xmp_sidecar(48.2, 16.37, DateTimeOriginal="2026-03-14T10:30:00+01:00"),
        "a.json": takeout_sidecar(48.2, 16.37, "2026-03-14T09:30Z"),
        "a.gpx": WALK,
    }
    for name, sample in [*samples.items()] * 300:
        content = bytearray(sample)
        content[random.randrange(len(content))] = random.choice(b'"<[\0\xff09e-:/')
        with suppress(UnreadableSidecar):
            file = BytesIO(content)
            values = Track(file).values_for(record) if "gpx" in name else read_sidecar(file, name)
            merged = merge(record, {}, {}, beside={"sidecar": values})
            assert json.dumps(merged.to_json(), allow_nan=False)
