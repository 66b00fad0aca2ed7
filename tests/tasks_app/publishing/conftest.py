from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from selection.visual import model
from tests.support.people import with_person
from tests.support.web import TARGET, api_url, make_task, photo_at, run_jobs, upload, volunteer_in


@pytest.fixture
def station(owner, campaign):
    station = {"lat": TARGET[0], "lon": TARGET[1], "heading_deg": 180}
    return make_task(
        owner, campaign=campaign, station=station, purpose="time-series", period="month"
    )


@pytest.fixture
def post(api, station):
    """A station with a shared link, and two months' photos that have a person in them."""
    image, face = with_person(size=(320, 240), side_px=130)
    sender = volunteer_in(station, nickname="Mei")
    shots = [photo_at(0, 1, image=image, taken_at=f"2026-0{n}-14T10:00:00+08:00") for n in (3, 4)]
    ids = [upload(sender, station, shot).json()["id"] for shot in shots]
    run_jobs()
    page = urlsplit(api.post(api_url(station, "share/")).json()["url"]).path
    return SimpleNamespace(image=image, face=face, ids=ids, page=page, sender=sender, shots=shots)


@pytest.fixture
def lose_model(monkeypatch):
    return lambda: monkeypatch.setattr(model, "session", lambda: None)
