import json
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
    (folder / "task.json").write_text(json.dumps(crowd.task.to_json()))
    return folder


@pytest.fixture
def triselect(saved_crowd, tmp_path, monkeypatch):
    """Runs the command in a folder that holds `photos/` and `task.json`, with its own cache."""
    shutil.copytree(saved_crowd, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")

    def run(*arguments, exit_code=0):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    return run
