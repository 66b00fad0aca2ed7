from pathlib import Path

import pytest
from PIL import ExifTags, Image

from harness.photo_files import photo_bytes
from selection.visual import model
from tests.support.people import detail_left, with_person

IMAGE, FACE = with_person(size=(240, 180), side_px=120)


@pytest.fixture
def card(triselect):
    Path("card/day 2").mkdir(parents=True)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Secret"
    IMAGE.transpose(Image.Transpose.ROTATE_90).save("card/a.jpg", exif=exif, comment="Secret")
    IMAGE.save("card/a.png")
    Path("card/0-cut.jpg").write_bytes(photo_bytes()[:9000])
    Path("card/day 2/b.v2.jpg").write_bytes(photo_bytes(size=(120, 90), lat=1, lon=2))
    return contents("card")


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_each_photo_gets_an_upright_blurred_copy_with_no_metadata(triselect, card):
    for _ in range(2):  # The second run does not take the first one's copies for photos.
        result = triselect("blur", "card", "--out", "card/out")
        assert "Wrote 3 photos" in result.stdout
        assert "Left out 0-cut.jpg" in result.stderr
    copies = contents("card/out")
    assert copies.keys() == {"a.jpg", "a.jpeg", "day 2/b.v2.jpg"}
    assert contents("card").items() >= card.items()
    for name in ("a.jpg", "a.jpeg"):
        copy = Image.open(f"card/out/{name}")
        assert copy.size == IMAGE.size
        assert detail_left(copy, IMAGE, FACE) < 0.25
    assert not any(b"Secret" in each or b"Exif" in each for each in copies.values())


def test_no_file_is_overwritten(triselect, card):
    assert "originals" in triselect("blur", "card", "--out", "card/.", exit_code=2).stderr
    Path("card/b.v2.jpg").write_bytes(b"another original")
    result = triselect("blur", "card/day 2", "--out", "card", exit_code=1)
    assert "is another file" in result.stderr
    assert contents("card") == card | {"b.v2.jpg": b"another original"}


def test_nothing_is_written_without_the_model(triselect, card, monkeypatch):
    model.session()  # Other tests share it, so it is loaded before the folder changes.
    monkeypatch.setenv("TRISELECT_MODEL", "card")
    assert "Nothing was written" in triselect("blur", "card", "--out", "out", exit_code=1).stderr
    assert not Path("out").exists()
