"""Getting the image model, and selecting without it."""

import json
import shutil
import subprocess

import pytest

from harness.live import TRISELECT, clean_environment
from selection.visual import model
from tests.support.engine_photos import building, stranger


@pytest.fixture
def offline(tmp_path):
    """Runs the command on a machine that has no model and can download none."""
    (tmp_path / "photos").mkdir()
    for bearing_deg in (150, 160, 170, 340):
        building(bearing_deg).save(tmp_path / "photos" / f"{bearing_deg}.jpg")
    stranger(1).save(tmp_path / "photos" / "odd.jpg")

    def run(*arguments, **env):
        home = {"HOME": str(tmp_path), "XDG_DATA_HOME": "", "HF_HOME": str(tmp_path / "hub")}
        env = clean_environment(**home, HF_HUB_OFFLINE="1", HF_HUB_CACHE=home["HF_HOME"]) | env
        return subprocess.run(
            [TRISELECT, *arguments], cwd=tmp_path, env=env, capture_output=True, text=True
        )

    return run


def outcomes(process):
    photos = json.loads(process.stdout)["photos"]
    return {each["file"]: (each["outcome"], each["unverified"]) for each in photos}


SELECT = ("select", "photos", "--no-cache", "--json", "-")


def test_with_no_model_it_says_so_and_trusts_only_what_matches(offline):
    process = offline(*SELECT, TRISELECT_MODEL="")
    assert "without the image model" in process.stderr
    assert "fetch-model" in process.stderr
    unverified = {name for name, (_, in_doubt) in outcomes(process).items() if in_doubt}
    assert unverified == {"340.jpg", "odd.jpg"}


def test_a_folder_serves_a_machine_with_no_internet(offline, tmp_path):
    (tmp_path / "model").mkdir()
    shutil.copy(model.install(), tmp_path / "model")
    process = offline(*SELECT, TRISELECT_MODEL="model")
    assert "model" not in process.stderr
    assert outcomes(process)["340.jpg"] == ("selected", False)
    assert outcomes(process)["odd.jpg"][0] == "off_topic"


@pytest.mark.parametrize(
    ("folder", "words"),
    [("", "could not be downloaded"), ("photos", "holds neither"), (".", "is damaged")],
)
def test_fetching_names_what_is_wrong(offline, tmp_path, folder, words):
    (tmp_path / model.WEIGHTS_FILE).write_bytes(b"cut short")
    process = offline("fetch-model", TRISELECT_MODEL=folder)
    assert process.returncode == 1
    assert words in process.stderr
    assert "Traceback" not in process.stderr
