import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image

from harness.photo_files import photo_bytes
from selection import select_folder
from selection.task_file import read_task_file
from triselect.cli import main

SELECT = ("select", "photos", "--task", "task.json")
EVERY_PHOTO = ("select", "photos", "--method", "random")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_the_result_has_the_published_shape_and_the_librarys_picks(triselect):
    triselect(*SELECT, "--budget", "3", "--json", "new/result.json")
    result = json.loads(Path("new/result.json").read_text())
    library = select_folder("photos", read_task_file(Path("task.json")), budget=3)
    assert (result["status"], result["selected"]) == ("current", library.selected)
    assert len(result["selected"]) == 3
    assert sorted(photo["file"] for photo in result["photos"]) == sorted(contents("photos"))
    assert result["photos"][0].keys() >= {"file", "outcome", "reason", "cluster", "sector"}
    assert [(stage["name"], stage["in"], stage["out"]) for stage in result["stages"]] == [
        ("prefilter", 12, 11),
        ("viewpoints", 11, 11),
        ("visual", 11, 3),
    ]
    assert [side["bearing_deg"] for side in result["coverage"]] == list(range(0, 360, 45))


def test_the_summary_names_the_missing_side(triselect):
    output = triselect(*SELECT, "--budget", "2", "--method", "random").stdout
    assert "Selected 2 of 12 photos" in output
    assert "Still missing: north-east." in output


def test_printed_json_stands_alone(triselect):
    result = triselect(*SELECT, "--method", "paper", "--tau", "0.4", "--json", "-")
    assert json.loads(result.stdout)["task"]["method_options"] == {"tau": 0.4}
    assert "Selected" in result.stderr


def test_json_with_no_file_is_printed_and_takes_no_option_for_a_name(triselect):
    assert len(json.loads(triselect(*EVERY_PHOTO, "--json", "--no-cache").stdout)["photos"]) == 12


def test_a_mistyped_command_gets_a_hint(triselect):
    assert "'select'" in triselect("selct", exit_code=2).stderr


def test_a_name_is_printed_whatever_the_pipes_encoding(tmp_path):
    (tmp_path / "塔.jpg").write_bytes(photo_bytes(size=(8, 8)))
    result = CliRunner(charset="cp1252").invoke(main, ["inspect", str(tmp_path)])
    assert r"\u5854.jpg" in result.stdout


def test_the_cache_is_kept_away_from_the_photos_and_changes_nothing(triselect):
    before = contents("photos")
    uncached = json.loads(triselect(*SELECT, "--no-cache", "--json", "-").stdout)
    assert not Path("cache").exists()
    for _ in range(2):
        assert json.loads(triselect(*SELECT, "--json", "-").stdout)["photos"] == uncached["photos"]
    assert any(Path("cache").iterdir())
    assert contents("photos") == before


def test_out_never_overwrites_or_collides_and_can_be_repeated(triselect):
    originals = contents("photos")
    Path("photos/card").mkdir()
    Path("photos/IMG_0002.jpg").rename("photos/card/IMG_0001.jpg")
    Path("picks").mkdir()
    Path("picks/IMG_0001.jpg").write_bytes(b"mine")
    for _ in range(2):
        assert "also holds 1 other file" in triselect(*EVERY_PHOTO, "--out", "picks").stdout
        assert contents("picks")["IMG_0001.jpg"] == b"mine"
        assert sorted(contents("picks").values()) == sorted([b"mine", *originals.values()])


def test_copies_inside_the_folder_are_not_read_as_new_photos(triselect):
    for _ in range(2):
        assert "12 of 12" in triselect(*EVERY_PHOTO, "--out", "photos/picks").stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--json", "task.json"], "will not be overwritten"),
        (["--report", "photos/IMG_0001.jpg"], "will not be overwritten"),
        (["--json", "x", "--report", "x"], "same file"),
        (["--out", "photos"], "another folder"),
        (["--budget", "0"], "budget: must be between 1"),
        (["--tau", "0.4"], "only with --method paper"),
        (["--method", "paper", "--tau", "nan"], "must be between"),
        (["--option", "tua=1"], "'tua' is not one of"),
        (["--option", "tau"], "NAME=NUMBER"),
        (["--period", "day"], "only with --purpose time-series"),
        (["--timezone", "Mars/Olympus"], "not a zone"),
        (["--purpose", "3d-model", "--method", "paper"], "only with the default method"),
        (["--timezone", ""], "not a zone"),
        (["--task", "photos/IMG_0001.jpg"], "is not"),
    ],
)
def test_bad_arguments_are_named_and_harm_nothing(triselect, arguments, words):
    before = contents("photos"), Path("task.json").read_bytes()
    assert words in triselect(*SELECT, *arguments, exit_code=2).stderr
    assert (contents("photos"), Path("task.json").read_bytes()) == before


def test_a_place_that_cannot_be_written_is_named(triselect):
    assert "task.json" in triselect(*SELECT, "--json", "task.json/result", exit_code=1).stderr


def test_an_empty_folder_is_a_clear_result(triselect):
    Path("empty").mkdir()
    result = triselect("select", "empty", "--json", "-", "--report", "report.html")
    assert json.loads(result.stdout)["selected"] == []
    assert "No photos" in result.stderr
    assert "holds no photos" in Path("report.html").read_text()


def test_a_broken_file_is_reported_and_its_name_stays_text(triselect):
    Path("photos/\x1b[2Jbad\n.jpg").write_bytes(b"not a photo")
    output = triselect(*EVERY_PHOTO).stdout
    assert "Selected 12 of 13" in output
    assert r"\x1b[2Jbad\n.jpg" in output


def test_a_table_places_a_photo_that_has_no_tags(triselect):
    Path("bare").mkdir()
    Image.new("RGB", (400, 300)).save("bare/a.jpg")
    Path("table.csv").write_text("file,lat,lon,taken_at\na.jpg,34.2455,108.904,2026-03-14 12:00\n")
    arguments = "select", "bare", "--task", "task.json", "--metadata", "table.csv", "--json", "-"
    [photo] = json.loads(triselect(*arguments, "--method", "aspect").stdout)["photos"]
    assert (photo["outcome"], photo["sector"]) == ("selected", 4)
    Path("table.csv").write_text("file,lat,lon\na.jpg,north,108.904\n")
    assert "table.csv" in triselect(*arguments, exit_code=2).stderr


def test_a_time_series_shows_each_picks_period(triselect):
    output = triselect(*SELECT, "--purpose", "time-series", "--period", "day").stdout
    assert "2026-03-14" in output


@pytest.mark.parametrize(
    ("flags", "kept"), [([], 1), (["--timezone", "-05:00"], 0), (["--timezone", "UTC+8"], 1)]
)
def test_a_bare_clock_is_read_in_the_tasks_zone_unless_told(triselect, flags, kept):
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "2026:03:14 17:00:00"}
    Path("bare").mkdir()
    Image.new("RGB", (400, 300)).save("bare/a.jpg", exif=exif)
    result = triselect("select", "bare", "--task", "task.json", "--json", "-", *flags)
    assert json.loads(result.stdout)["stages"][0]["out"] == kept


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["select", "--help"], {"cv2", "PIL"}),
        (
            [*SELECT, "--no-cache"],
            {"torch", "onnx", "huggingface_hub", "django", "jinja2", "tzfpy"},
        ),
    ],
)
def test_slow_libraries_are_not_loaded_for_nothing(saved_crowd, arguments, unwanted):
    script = (
        "import sys; from triselect.cli import main; "
        "main(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, *arguments], cwd=saved_crowd)
    assert not unwanted & set(output.decode().splitlines()[-1].split())
