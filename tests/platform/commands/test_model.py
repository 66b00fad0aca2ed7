import json
from pathlib import Path

import pycolmap
import pytest

from selection import geo, reconstruction
from tests.support.orbits import CENTRE, RANGE_M, bearing_of, save_orbit, shot_from

BUILD = ("model", "orbit", "--out", "project")


@pytest.fixture
def orbit(triselect):
    return save_orbit(Path("orbit"), range(140, 220, 10))


def test_the_picks_build_into_one_model_that_lies_on_the_map(triselect, orbit):
    (orbit / "from 180.jpg").write_bytes(shot_from(180, is_turned=True))
    (orbit / "broken.jpg").write_bytes(b"not a photo")
    result = json.loads(triselect(*BUILD, "--json", "-").stdout)

    [model] = result["models"]
    assert sorted(model) == sorted(result["selected"])
    assert len(model) >= 4
    for camera in result["cameras"]:
        bearing_deg = bearing_of(camera["id"])
        [stood] = geo.east_north(result["origin"], geo.destination(CENTRE, bearing_deg, RANGE_M))
        assert (camera["east"], camera["north"]) == pytest.approx(stood, abs=1.5)
        assert geo.turn_deg(camera["heading_deg"], bearing_deg + 180) < 5
    saved = pycolmap.Reconstruction("project/sparse/0")
    names = {image.name for image in saved.images.values()}
    assert names == set(result["images"].values())
    assert names == set(Path("project/pairs.txt").read_text().split())
    assert names == {each.name for each in Path("project/images").iterdir()}
    assert saved.num_points3D() == result["points"] > 100
    assert "will not be overwritten" in triselect(*BUILD, exit_code=2).stderr


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("--max-minutes=0.0001", "longer than the limit"),
        ("--max-memory-mb=1", "more than the limit"),
    ],
)
def test_a_limit_stops_the_build_and_leaves_nothing(triselect, orbit, limit, message):
    assert message in triselect(*BUILD, limit, exit_code=1).stderr
    assert not any(Path("project").iterdir())


def test_too_few_photos_make_no_model(triselect):
    save_orbit(Path("orbit"), [0, 180])
    result = triselect(*BUILD, "--json", "-", exit_code=1)
    assert json.loads(result.stdout)["models"] == []
    assert "No three picks overlap" in result.stderr


def test_the_project_may_not_lie_among_the_photos(triselect, orbit):
    assert "outside the folder" in triselect("model", "orbit", "--out=orbit/3d", exit_code=2).stderr


def test_without_the_extra_it_says_what_to_install_and_select_names_the_gap(triselect, monkeypatch):
    monkeypatch.setattr(reconstruction, "find_spec", lambda name: None)
    save_orbit(Path("orbit"), [140, 150, 160, 170, 250, 260, 270, 280])
    assert "pip install pycolmap" in triselect(*BUILD, exit_code=1).stderr
    printed = triselect("select", "orbit", "--purpose", "3d-model").stdout
    assert "One more photo between from 170.jpg and from 250.jpg" in printed
