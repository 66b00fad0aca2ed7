"""`triselect align`, as a script would use it."""

import json

import av
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image

from harness.photo_files import photo_bytes
from selection.alignment import geometry
from selection.blur import Region
from tests.support.engine_photos import SIZE, stranger
from tests.support.series import miss, moved_view, shift
from triselect.cli import main

LARGE = (960, 720)


def run(*arguments):
    return CliRunner().invoke(main, ["align", *map(str, arguments)])


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "post"
    folder.mkdir()
    (folder / "a.jpg").write_bytes(photo_bytes(image=moved_view(shift(0)), taken_at="2026-05-01"))
    moved_view(shift(1), light=0.5).save(folder / "a.png")
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    on_its_side = moved_view(shift(2)).resize(LARGE).transpose(Image.Transpose.ROTATE_90)
    on_its_side.save(folder / "turned.jpg", exif=exif)
    stranger(0).save(folder / "cat.jpg")
    (folder / "cut.jpg").write_bytes((folder / "a.jpg").read_bytes()[:3000])
    return folder


def test_frames_homographies_and_a_video_despite_bad_photos(folder):
    out, video = folder / "out", folder / "12:30.mp4"
    for _ in range(2):  # The first run's frames and video are no photos of the second's.
        done = run(folder, "--out", out, "--reference", "a.jpg", "--json", "-", "--video", video)
        assert done.exit_code == 0, done.output
        answer = json.loads(done.stdout)
        found = {each["file"]: each["homography"] for each in answer["photos"]}
        assert answer["reference"] == "a.jpg"
        assert [name for name, each in found.items() if each is None] == ["cat.jpg", "cut.jpg"]
    assert "Left out cat.jpg" in done.stderr
    assert np.allclose(found["a.jpg"], np.eye(3))
    to_pixels = np.linalg.inv(geometry.from_pixels(LARGE))
    in_fractions = geometry.from_pixels(SIZE) @ found["turned.jpg"] @ to_pixels
    assert miss(in_fractions, shift(0) @ np.linalg.inv(shift(2))) < 0.004

    frames = {each.name: np.asarray(Image.open(each), float) for each in out.iterdir()}
    assert set(frames) == {"a.jpg", "a.jpeg", "turned.jpg"}
    assert np.abs(frames["a.jpg"] - frames["turned.jpg"]).mean() < 5
    with av.open(f"file:{video}") as film:
        codec = film.streams[0].codec_context
        assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")
        played = [each.to_ndarray(format="rgb24") for each in film.decode(video=0)]
    assert len(played) == 3
    assert np.abs(played[1] - frames["a.jpeg"]).mean() < 4


def test_people_are_blurred_on_request_in_the_video_too(folder, monkeypatch):
    monkeypatch.setattr("selection.visual.people.find_people", lambda _: [Region.drawn(0, 0, 1, 1)])
    video, detail = folder.parent / "post.mp4", []
    for options in ([], ["--blur-people"]):
        assert run(folder, "--out", folder / "out", "--video", video, *options).exit_code == 0
        with av.open(video) as film:
            grey = next(film.decode(video=0)).to_ndarray(format="gray")[:200]
        detail.append(np.abs(np.diff(grey.astype(int))).mean())
    assert detail[1] < detail[0] / 4


def test_a_second_run_leaves_no_frame_of_a_photo_that_was_taken_out(folder):
    out = folder.parent / "out"
    (folder / "turned.mov").write_bytes(b"A phone's live photo takes no name from its still.")
    run(folder, "--out", out)
    stranger(1).save(out / "mine.jpg")
    (folder / "a.png").unlink()
    assert run(folder, "--out", out).exit_code == 0
    assert {each.name for each in out.iterdir()} == {"a.jpg", "turned.jpg", "mine.jpg"}


def test_the_reference_is_found_by_any_path_or_by_its_stem(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("may/a.jpg", "june/a.jpg", "IMG_1.JPG"):
        (tmp_path / "post" / name).parent.mkdir(parents=True, exist_ok=True)
        stranger(0).resize((80, 60)).save(f"post/{name}")
    paths = ["./may/a.jpg", "post/may/a.jpg", tmp_path / "post/may/a.jpg"]
    for name, meant in (*((each, "may/a.jpg") for each in paths), ("img_1", "IMG_1.JPG")):
        done = run("post", "--out", "out", "--reference", name, "--json", "-")
        assert json.loads(done.stdout)["reference"] == meant


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--reference", "b.jpg"], "no photo called b.jpg"),
        (["--reference", "a"], "2 photos are called a"),
        (["--reference", "cut.jpg"], "cannot be the reference"),
        (["--out", "post"], "folder of the originals"),
        (["--out", "copies"], "will not be overwritten"),
        (["--json", "post/a.jpg"], "will not be overwritten"),
        (["--video", "post/a.jpg"], "must end in .mp4"),
    ],
)
def test_bad_input_is_explained_and_harms_no_photo(folder, monkeypatch, options, words):
    monkeypatch.chdir(folder.parent)
    (folder.parent / "copies").mkdir()
    stranger(1).save("copies/turned.jpg")
    before = {each: each.read_bytes() for each in folder.parent.glob("*/*")}
    done = run(folder, "--out", "out", *options)
    assert (done.exit_code, words in done.output) == (2, True), done.output
    assert {each: each.read_bytes() for each in folder.parent.glob("*/*")} == before
