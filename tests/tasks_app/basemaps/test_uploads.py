import asyncio
import io
import re
import sqlite3
from contextlib import closing
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from tasks_app.api.throttles import DrawingThrottle
from tasks_app.models import Basemap
from tasks_app.services.basemaps import grid, layers, library
from tasks_app.services.upkeep import backups, integrity
from tests.support.basemaps import STREET, TOWN, colour_of, hall_at, town_file
from tests.support.web import client_of, make_user, run_jobs
from triselect.web.body_limit import MAX_BODY_BYTES, limit_body

UPLOAD = "/admin/tasks_app/basemap/upload/"


def upload(client, content, name="My town.pmtiles"):
    return client.post(UPLOAD, {"file": SimpleUploadedFile(name, content)})


def tile_at(z, place=TOWN):
    return grid.tiles_in(grid.box_around(*place, 0.01, 0.01), z)[0]


def fetch(basemap, tile):
    return client_of().get(layers.tile_url(basemap).format(**tile._asdict()))


@pytest.mark.parametrize("ending", ["pmtiles", "mbtiles"])
def test_a_vector_map_is_drawn_with_its_names(admin, tmp_path, ending):
    content = town_file(tmp_path / f"town.{ending}").read_bytes()
    assert upload(admin, content, "My town.bin").status_code == 302
    basemap = Basemap.objects.get()
    assert (basemap.name, basemap.credit) == ("My town", "Simulated & made up")
    assert basemap.covers(*TOWN) and not basemap.covers(TOWN[0] + 0.02, TOWN[1])
    names = set()
    for tile in grid.tiles_in(grid.box_around(*TOWN, 500, 100), 18):
        names |= set(ElementTree.fromstring(fetch(basemap, tile).content).itertext())
    assert names == {STREET, "Town hall"}


@pytest.mark.parametrize("ending", ["pmtiles", "mbtiles"])
def test_a_raster_map_gives_its_own_tiles_and_enlarges_them(admin, tmp_path, ending):
    upload(admin, town_file(tmp_path / f"town.{ending}", raster=True).read_bytes())
    basemap = Basemap.objects.get()
    for z in (14, 17):
        picture = Image.open(io.BytesIO(fetch(basemap, tile_at(z)).content)).convert("RGB")
        assert picture.getpixel((99, 99)) == pytest.approx(colour_of(tile_at(14)), abs=4)
    beyond = Image.open(io.BytesIO(fetch(basemap, tile_at(14, (0, 0))).content))
    assert beyond.getchannel("A").getextrema() == (0, 0)
    assert fetch(basemap, grid.Tile(2, 4, 0)).status_code == 404
    assert fetch(basemap, grid.Tile(9999, 0, 0)).status_code == 404


def test_names_stay_text_and_unknown_layers_are_drawn(owner, tmp_path):
    name = "<b>&\x01"
    features = {"parcels": [(hall_at(TOWN), {"name": name})]}
    basemap = library.add(town_file(tmp_path / "own.pmtiles", layers=features), "Own")
    assert "<b>&" in ElementTree.fromstring(fetch(basemap, tile_at(18)).content).itertext()


def test_a_map_with_no_metadata_takes_its_bounds_from_its_tiles(owner, tmp_path):
    path = town_file(tmp_path / "town.mbtiles", raster=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM metadata")
    basemap = library.add(path, "Bare")
    assert basemap.covers(*TOWN) and not basemap.covers(TOWN[0] + 0.1, TOWN[1])
    assert (basemap.min_zoom, basemap.max_zoom) == (12, 14)


def test_a_bad_file_is_refused_with_its_cause(admin, tmp_path, monkeypatch):
    whole = town_file(tmp_path / "town.pmtiles", raster=True).read_bytes()
    path = town_file(tmp_path / "town.mbtiles", raster=True)
    causes = {
        b"PK\3\4 a zipped map": "If it is a ZIP",
        whole[:-100]: "cut short",
        whole[:60]: "damaged",
        whole[:98] + b"\3" + whole[99:]: "not compressed with gzip",
        path.read_bytes()[:5000]: "damaged",
    }
    for change, cause in [
        ("UPDATE tiles SET tile_data = x'ffffff'", "tiles are not MVT"),
        ("DELETE FROM tiles", "holds no tiles"),
    ]:
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(change)
        causes[path.read_bytes()] = cause
    for content, cause in causes.items():
        assert cause in upload(admin, content).text
    monkeypatch.setattr(library, "MAX_FILE_BYTES", len(whole) - 1)
    assert "at most 2 GB" in upload(admin, whole).text
    assert not Basemap.objects.exists() and not default_storage.exists("basemaps")


def test_a_file_sent_twice_is_one_map_and_goes_when_deleted(admin, tmp_path):
    content = town_file(tmp_path / "town.pmtiles", raster=True).read_bytes()
    assert [upload(admin, content).status_code for _ in range(2)] == [302, 302]
    basemap = Basemap.objects.get()
    page = f"/admin/tasks_app/basemap/{basemap.pk}/"
    assert admin.post(f"{page}change/", {"name": "Renamed"}).status_code == 302
    assert [each.name for each in integrity.stored_files()] == [Basemap.objects.get().file]
    admin.post(f"{page}delete/", {"post": "yes"})
    run_jobs()
    assert not default_storage.exists(basemap.file)
    assert fetch(basemap, tile_at(14)).status_code == 404


def test_only_an_admin_on_the_sites_own_page_uploads(owner):
    assert client_of(make_user("staff", is_staff=True)).get(UPLOAD).status_code == 403
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(make_user("admin", is_staff=True, is_superuser=True))
    assert upload(strict, b"PMTiles").status_code == 403


def test_only_the_upload_forms_address_takes_a_large_body(admin):
    def status(query):
        sent = []

        async def app(scope, receive, send):
            await send({"status": 200})

        async def send(event):
            sent.append(event)

        length = (b"content-length", b"%d" % (MAX_BODY_BYTES + 1))
        asyncio.run(limit_body(app)({"headers": [length], "query_string": query}, None, send))
        return sent[0]["status"]

    query = re.search(r'action="\?(map-pass[^"]+)"', admin.get(UPLOAD).text)[1].encode()
    assert [status(each) for each in (query, query + b"x", b"")] == [200, 413, 413]


def test_a_map_in_a_bucket_is_fetched_once(town, monkeypatch, tmp_path):
    class Bucket:
        opened = 0

        def path(self, name):
            raise NotImplementedError

        def open(self, name):
            self.opened += 1
            return default_storage.open(name)

    monkeypatch.setattr(library, "default_storage", bucket := Bucket())
    assert [fetch(town, tile_at(z)).status_code for z in (15, 16)] == [200, 200]
    assert bucket.opened == 1


def test_a_backup_holds_the_map(transactional_db, town):
    saved = io.BytesIO()
    assert backups.write(saved, lambda *_: None) == []
    library.remove(Basemap.objects.all())
    run_jobs()
    User.objects.all().delete()
    backups.restore(ZipFile(saved), lambda *_: None)
    assert b"<path" in fetch(Basemap.objects.get(), tile_at(17)).content


def test_only_new_tiles_count_towards_the_rate(admin, tmp_path, monkeypatch):
    upload(admin, town_file(tmp_path / "town.pmtiles").read_bytes())
    monkeypatch.setattr(DrawingThrottle, "rate", "2/minute")
    answers = [fetch(Basemap.objects.get(), tile_at(z)) for z in (15, 15, 16, 17, 15)]
    assert [each.status_code for each in answers] == [200, 200, 200, 429, 200]
