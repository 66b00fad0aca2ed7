import pytest

from tests.support.web import photo_at, run_jobs, upload, volunteer_in


@pytest.fixture
def photos(task):
    """Four sides from one volunteer, a second shot of the north, and one from too far away."""
    volunteer = volunteer_in(task, nickname="Mei")
    files = {
        "north": photo_at(0, taken_at="2026-03-14T10:00:00+08:00"),
        "north-again": photo_at(2, seed=0, taken_at="2026-03-14T10:05:00+08:00"),
        "east": photo_at(90, taken_at="2026-03-14T11:00:00+08:00"),
        "south": photo_at(180, taken_at="2026-03-14T12:00:00+08:00"),
        "west": photo_at(270, taken_at="2026-03-14T13:00:00+08:00"),
        "far": photo_at(45, distance_m=640),
    }
    ids = {
        name: upload(volunteer, task, content, f"secret-{name}.jpg").json()["id"]
        for name, content in files.items()
    }
    run_jobs()
    return ids
