import io
from xml.etree import ElementTree

import pytest
from PIL import Image

from selection.geo import destination
from tasks_app.models import Basemap, Campaign
from tasks_app.services.basemaps import grid, layers, offline
from tasks_app.services.basemaps.backdrops import Backdrops
from tests.support.basemaps import TOWN, add_town, colour_of
from tests.support.web import api_url, client_of, make_task, volunteer_in


def test_a_phone_keeps_the_uploaded_map_round_its_targets(owner, town, monkeypatch):
    campaign = Campaign.objects.create(title="Streets", owner=owner)
    places = [TOWN, destination(TOWN, 90, 800)]
    for lat, lon in places:
        make_task(owner, campaign=campaign, lat=lat, lon=lon)
    phone = volunteer_in(campaign)
    tiles = phone.get(api_url(campaign, "basemap/")).json()["tiles"]
    zooms = [int(each.split("/")[-3]) for each in tiles]
    assert zooms == sorted(zooms) and len(set(tiles)) == len(tiles)
    for place in places:
        for tile in grid.tiles_in(grid.box_around(*place, 100, 100), offline.CLOSEST_ZOOM):
            assert layers.tile_url(town).format(**tile._asdict()) in tiles
    assert phone.get(tiles[-1]).status_code == 200
    monkeypatch.setattr(offline, "MAX_TILES", 30)
    offline.cache.clear()
    assert phone.get(api_url(campaign, "basemap/")).json()["tiles"] == tiles[:30]


def test_nothing_is_kept_of_outside_layers_or_where_no_map_reaches(api, task, town):
    Basemap.objects.create(name="Outside", url="https://tiles.test/{z}/{x}/{y}", is_first=True)
    assert api.get(api_url(task, "basemap/")).json()["tiles"] == []
    assert Backdrops().around((task.lat, task.lon), 100, 100) is None


def test_a_plans_background_is_centred_and_credited(town):
    backdrop = Backdrops().around(TOWN, 200, 100, width_px=500)
    picture = ElementTree.fromstring(client_of().get(backdrop.uri).content)
    assert backdrop.credit == "Simulated & made up"
    assert (picture.get("width"), picture.get("height")) == ("500", "250")
    [name] = [each for each in picture.iter() if each.text == "Town hall"]
    x, y = map(int, name.get("transform").removeprefix("translate(").split(")")[0].split())
    assert (x / 4, y / 4) == pytest.approx((250, 125), abs=2)
    assert client_of().get(backdrop.uri + "0").status_code == 400


def test_a_raster_background_lines_up_with_its_tiles(owner, tmp_path):
    tile = grid.Tile(14, 15068, 9833)
    corner = grid.to_degrees(*tile.box[:2])
    add_town(tmp_path, corner, raster=True)
    uri = Backdrops().around(corner, 300, 300, width_px=100).uri
    picture = Image.open(io.BytesIO(client_of().get(uri).content)).convert("RGB")
    assert picture.getpixel((108, 108)) == pytest.approx(colour_of(tile), abs=12)
    assert picture.getpixel((92, 108)) == pytest.approx(colour_of(tile._replace(x=15067)), abs=12)
