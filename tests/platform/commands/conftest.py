import shutil

import pytest
from click.testing import CliRunner

from selection.simulation import Flaw, simulate_crowd
from triselect.cli import main


@pytest.fixture(scope="session")
def saved_crowd(tmp_path_factory):
    crowd = simulate_crowd(12, 4, size=(400, 300), missing_sectors=[1], flaws={Flaw.LATE: 0.1})
    folder = tmp_path_factory.mktemp("crowd")
    crowd.save(folder / "photos")
    for name in ("task.json", "truth.json"):
        (folder / "photos" / name).rename(folder / name)
    return folder


@pytest.fixture
def triselect(saved_crowd, tmp_path, monkeypatch):
    """Runs the command in a folder that holds `photos/`, its task and truth, and a cache."""
    shutil.copytree(saved_crowd, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")

    def run(*arguments, exit_code=0):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    return run
