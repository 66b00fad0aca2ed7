import random

import pytest

from tasks_app.models import Task
from tasks_app.places import read_place

PLACE = (-33.8568, 151.2153)


@pytest.mark.parametrize(
    "text",
    [
        "-33.8568, 151.2153",
        "(-33.8568,151.2153)",
        "−33.8568 151.2153",
        "-33,8568; 151,2153",
        "-33,8568, 151,2153",
        "33.8568° S, 151.2153° E",
        "S33.8568 E151.2153",
        "33°51'24.5\"S 151°12'55.1\"E",
        "33°51′24.5″S 151°12′55.1″E",
        "S 33° 51.408 E 151° 12.918",
        "POINT(151.2153 -33.8568)",
        "geo:-33.8568,151.2153;u=35",
        "geo:0,0?q=-33.8568,151.2153(Opera)",
        "https://www.google.com/maps/@-33.8568,151.2153,17z",
        "https://www.google.de/maps/place/Opera/@-33.85,151.20,15z/data=!4m6!3d-33.8568!4d151.2153",
        "https://www.google.com/maps/search/?api=1&query=-33.8568%2C151.2153",
        "https://www.google.com/maps/search/-33.8568,+151.2153?entry=tts",
        "maps.google.com/?q=-33.8568,151.2153",
        "https://www.openstreetmap.org/#map=17/-33.8568/151.2153",
        "https://www.openstreetmap.org/?mlat=-33.8568&mlon=151.2153#map=12/-33.8/151.1",
        "https://maps.apple.com/?ll=-33.8568,151.2153&q=Opera",
        "https://maps.apple.com/place?coordinate=-33.8568,151.2153",
        "https://www.bing.com/maps?cp=-33.8568%7E151.2153&lvl=16",
    ],
)
def test_a_whole_place_is_read_from_either_box(text):
    for boxes in [(text, ""), ("", text), (text, "16.37"), ("48.2", text)]:
        assert read_place(*boxes) == pytest.approx(PLACE, abs=1e-4)


def test_two_boxes_give_back_what_was_written_in_them():
    rng = random.Random(0)
    for _ in range(200):
        place = tuple(round(rng.uniform(-limit, limit), rng.randrange(8)) for limit in (90, 180))
        mark = rng.choice(".,")
        assert read_place(*(repr(each).replace(".", mark) for each in place)) == place


@pytest.mark.parametrize(
    ("lat", "lon", "cause"),
    [
        ("https://maps.app.goo.gl/AbCdEf", "", "copy the coordinates"),
        ("https://www.google.com/maps?q=Opera", "", "copy the coordinates"),
        ("https://yandex.com/maps/?ll=37.62,55.75", "", "copy the coordinates"),
        ("151.2153, -33.8568", "", "swapped"),
        ("48.2", "", "longitude is missing"),
        ("48.2", "16, 37", "not a longitude"),
        ("Sydney Opera", "", "not searched"),
        ("", "", "click the map"),
    ],
)
def test_what_is_not_a_clear_place_is_refused_with_its_cause(lat, lon, cause):
    with pytest.raises(ValueError, match=cause):
        read_place(lat, lon)


def test_the_form_and_its_preview_take_a_link(api):
    link = {"lat": "https://www.openstreetmap.org/#map=17/-33.8568/151.2153"}
    layout = api.get("/api/v1/layout/", link).json()
    api.post("/tasks/new/", {"title": "Opera", **link})
    assert (layout["lat"], layout["lon"]) == Task.objects.values_list("lat", "lon").get() == PLACE
