import pytest

from tasks_app.services.basemaps import place_search
from tests.support.basemaps import TOWN, search_stub


@pytest.fixture
def stub(settings):
    with search_stub() as running:
        settings.PLACE_SEARCH_URL = running.url
        yield running


def search(api, text):
    return api.get("/api/v1/places/", {"q": text})


def test_it_is_off_by_default(api):
    assert search(api, "town").json()["code"] == "off"
    assert "place-search" not in api.get("/tasks/new/").text


def test_it_names_itself_remembers_and_keeps_a_second_between_requests(api, stub):
    [found] = search(api, "The  town").json()
    assert (found["lat"], found["lon"], found["credit"]) == (*TOWN, "Simulated data")
    assert found["bounds"] == pytest.approx([151.099, -33.901, 151.101, -33.899])
    assert search(api, "the town ").json() == [found]
    assert search(api, "nowhere & else").json() == []
    (first_at, _, agent), (second_at, query, _) = stub.requests
    assert second_at - first_at >= 1
    assert agent.startswith("Tri-Select")
    assert (query["q"], query["key"]) == ("nowhere & else", "1")


def test_a_broken_or_busy_service_is_said_to_be(api, stub, monkeypatch):
    assert "not answering" in search(api, "broken").json()["detail"]
    monkeypatch.setattr(place_search, "WAIT_SECONDS", 0)
    place_search.cache.set(place_search.TURN, True, 60)
    assert search(api, "town").status_code == 429
    assert len(stub.requests) == 1
