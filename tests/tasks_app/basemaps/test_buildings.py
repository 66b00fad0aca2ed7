import pytest
import shapely
from shapely import affinity
from shapely.geometry import shape

from selection.shapes import read_shape
from tasks_app.services.basemaps import grid, library
from tests.support.basemaps import TOWN, hall_at, town_file

CORNER = grid.to_degrees(15068 / 2**14, 9833 / 2**14)  # Four tiles meet here.


def building_at(api, lat, lon):
    return api.get("/api/v1/building/", {"lat": lat, "lon": lon}).json()


def in_world(geojson):
    return shapely.Polygon([grid.to_world(lat, lon) for lon, lat in shape(geojson).exterior.coords])


def test_a_click_gives_the_building_under_it_and_no_other(api, town):
    found = building_at(api, *TOWN)
    assert found["name"] == "Town hall"
    assert in_world(found["shape"]).area == pytest.approx(hall_at(TOWN).area, rel=0.05)
    assert read_shape(found["shape"]).is_footprint
    assert building_at(api, TOWN[0] - 0.00018, TOWN[1])["shape"] is None
    assert building_at(api, 90, 180)["shape"] is None
    assert api.get("/api/v1/building/", {"lat": "nan", "lon": 0}).status_code == 400


@pytest.mark.parametrize("buffer", [0, 8, 256])
@pytest.mark.parametrize("angle_deg", [0, 17, 62])
def test_a_building_across_four_tiles_comes_whole(api, tmp_path, buffer, angle_deg):
    upright = affinity.translate(hall_at(CORNER), 1e-7, 5e-8)
    west, north, east, south = upright.bounds
    next_door = shapely.box(west, south, east, 2 * south - north)
    hall, next_door = (
        affinity.rotate(each, angle_deg, upright.centroid) for each in (upright, next_door)
    )
    features = {"building": [(next_door, {}), (hall, {})]}
    library.add(town_file(tmp_path / "a.pmtiles", CORNER, layers=features, buffer=buffer), "A")
    for corner in hall.buffer(-6e-8, join_style="mitre").exterior.coords[:4]:
        found = in_world(building_at(api, *grid.to_degrees(*corner))["shape"])
        assert (found ^ hall).area < 0.05 * hall.area
        assert len(found.exterior.coords) == 5
