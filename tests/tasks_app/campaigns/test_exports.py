import csv
import hashlib
import io
import json
import subprocess
import zipfile
from uuid import UUID

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.needs import program
from harness.photo_files import photo_bytes
from selection import file_names
from tasks_app.exports import spool
from tasks_app.models import Photo
from tasks_app.services.photos import records
from tasks_app.spreadsheet_text import as_text, from_text
from tests.support.web import TARGET, api_url, client_of, make_task, make_user, photo_at, run_jobs
from tests.tasks_app.campaigns.builders import cover_now, send, shoot, task_at

SPOT = {"lat": 34.2462, "lon": 108.9041}


def download(client, scope, kind, photos="all"):
    response = client.get(api_url(scope, f"export/{kind}/"), {"photos": photos})
    assert response.status_code == 200 and response.streaming
    return response.getvalue()


def archive_of(client, scope, photos="all"):
    return zipfile.ZipFile(io.BytesIO(download(client, scope, "zip", photos)))


def rows_of(client, scope, kind="csv", photos="all"):
    text = download(client, scope, kind, photos).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def report_of(client, scope):
    return client.get(f"{scope.get_absolute_url()}report/", {"photos": "all"}).text


def test_the_zip_holds_untouched_originals_and_their_manifest(api, campaign, volunteer, tmp_path):
    task = task_at(campaign, budget=1)
    sent = [photo_at(0), photo_at(180, format="png")]
    for content in sent:
        send(volunteer, campaign, content, "IMG 1.jpg")
    run_jobs()
    archive = archive_of(api, task)
    manifest = json.loads(archive.read("manifest.json"))
    assert {archive.read(each["path"]) for each in manifest["photos"]} == set(sent)
    assert {each["path"] for each in manifest["photos"]} == {"images/IMG_1.jpg", "images/IMG_1.png"}
    for each in manifest["photos"]:
        assert hashlib.sha256(archive.read(each["path"])).hexdigest() == each["sha256"]
        assert (each["credit"], each["licence"]) == ("Volunteer one", "CC-BY-4.0")
    archive.extractall(tmp_path)
    subprocess.run([program("sha256sum"), "-c", "SHA256SUMS"], cwd=tmp_path, check=True)

    picks = json.loads(archive_of(api, task, "selected").read("manifest.json"))["photos"]
    assert [each["id"] for each in picks] == api.get(api_url(task, "selection/")).json()[
        "selected_ids"
    ]
    assert [(each["outcome"], each["rank"]) for each in picks] == [("selected", 1)]


def test_a_time_series_is_done_only_for_its_week_and_is_filed_by_week(midweek, api, campaign):
    task = task_at(campaign, title="Dune", purpose="time-series", angle_interval_deg=360)
    photo = cover_now(api, task)
    assert api.get(api_url(campaign, "progress/")).json()["totals"]["covered"] == 1
    records.correct(Photo.objects.filter(pk=photo.pk), {"taken_at": "2025-03-12T10:00"})
    shoot(api, task, task, 90, name="undated.jpg", taken_at=None)
    run_jobs()
    (row,) = api.get(api_url(campaign, "progress/")).json()["tasks"]
    assert (row["progress"], row["summary"]) == ("started", "This week: 1 side still missing")
    assert row["summary"] in report_of(api, task)
    assert 'class="camera"' not in report_of(api, task)
    assert "Week of 2025-03-10" in report_of(api, campaign)
    filed = [name for name in archive_of(api, campaign).namelist() if "/" in name]
    assert sorted(name.removeprefix("tasks/Dune/") for name in filed) == [
        "2025-03-10/geo.txt",
        "2025-03-10/images/photo.jpg",
        "no-period/geo.txt",
        "no-period/images/undated.jpg",
    ]


def test_an_export_longer_than_its_batches_is_whole(api, task, monkeypatch):
    monkeypatch.setattr(spool, "BATCH", 2)
    sent = {photo_at(bearing) for bearing in range(5)}
    for content in sent:
        send(api, task, content)
    archive = archive_of(api, task)
    assert {archive.read(each["path"]) for each in rows_of(api, task)} == sent
    assert len(archive.namelist()) == len(sent) + 6


def test_geo_txt_names_the_zips_files(api, campaign, volunteer):
    houses = [task_at(campaign, east_m, title="House") for east_m in (0, 400)]
    uploaded = ["IMG 1.jpg", "img 1.JPG", "#1.jpg", "IMG 1.jpg"]
    sent = [
        shoot(volunteer, campaign, houses[at // 3], 40 * at, name=name)
        for at, name in enumerate(uploaded)
    ]
    archive = archive_of(api, campaign)
    images = {each.rpartition("/")[2]: each for each in archive.namelist() if "/images/" in each}
    projection, *lines = download(api, campaign, "odm").decode().splitlines()
    assert projection == "EPSG:4326"
    assert len(lines) == len({name.lower() for name in images}) == len(sent)
    by_hash = {each.sha256: each for each in sent}
    for line in lines:
        name, x, y = line.removeprefix("# position in its file: ").split()
        photo = by_hash[hashlib.sha256(archive.read(images[name])).hexdigest()]
        assert (float(x), float(y)) == pytest.approx((photo.lon, photo.lat), abs=1e-8)
        assert line in archive.read(images[name].split("images/")[0] + "geo.txt").decode()


@pytest.mark.parametrize("source", ["browser", "typed"])
def test_a_position_that_is_not_in_the_file_is_in_every_export(api, task, source):
    fields = {"browser": json.dumps(SPOT)} if source == "browser" else {}
    photo = send(api, task, photo_bytes(), **fields)
    if source == "typed":
        api.patch(f"/api/v1/photos/{photo.pk}/", SPOT, format="json")
    run_jobs()
    (row,) = rows_of(api, task)
    assert (row["lat"], row["lon"], row["position_source"]) == ("34.2462", "108.9041", source)
    (feature,) = json.loads(download(api, task, "geojson"))["features"]
    assert feature["geometry"]["coordinates"] == [108.9041, 34.2462]
    assert b"photo.jpg 108.90410000 34.24620000" in download(api, task, "odm")
    (listed,) = json.loads(archive_of(api, task).read("manifest.json"))["photos"]
    assert listed.items() >= SPOT.items()
    assert "34.246200, 108.904100" in report_of(api, task)


def test_every_export_says_when_an_original_has_not_arrived(api, task):
    content = photo_at(0)
    receipt = api.post(api_url(task, "records/"), {"head": SimpleUploadedFile("a.jpg", content)})
    preview = {"file": SimpleUploadedFile("a.jpg", photo_bytes())}
    api.put(f"/api/v1/photos/{receipt.json()['id']}/preview/", preview)
    run_jobs()
    archive = archive_of(api, task, "selected")
    assert [name for name in archive.namelist() if name.startswith("images/")] == []
    texts = [archive.read(name) for name in ("manifest.json", "README.txt")]
    texts += [download(api, task, kind, "selected") for kind in ("csv", "geojson", "odm")]
    assert all(b"not arrived" in each for each in [*texts, report_of(api, task).encode()])
    assert download(api, task, "odm").splitlines()[1].startswith(b"#")


def test_hidden_photos_stay_out(api, campaign, volunteer):
    task = task_at(campaign)
    shoot(volunteer, campaign, task, 0, name="secret.jpg")
    send(volunteer, campaign, photo_bytes(5), name="secret-unsorted.jpg")
    run_jobs()
    records.update_photos(Photo.objects.all(), is_hidden=True)
    shoot(volunteer, campaign, task, 90, name="shown.jpg")
    for scope in (task, campaign):
        texts = [download(api, scope, kind).decode() for kind in ("csv", "geojson", "odm")]
        texts += [" ".join(archive_of(api, scope).namelist()), report_of(api, scope)]
        assert all("shown.jpg" in each and "secret" not in each for each in texts)


def test_a_lost_file_does_not_stop_the_rest(api, task):
    lost, _ = (send(api, task, photo_at(bearing), f"{bearing}.jpg") for bearing in (0, 90))
    default_storage.delete(str(lost.original))
    archive = archive_of(api, task)
    listed = json.loads(archive.read("manifest.json"))["photos"]
    assert [(each["original"], each["path"]) for each in listed] == [
        ("missing from the server", None),
        ("arrived", "images/90.jpg"),
    ]
    assert archive.testzip() is None


def test_a_large_archive_uses_zip64(api, task, monkeypatch, tmp_path):
    for bearing in (0, 90):
        send(api, task, photo_at(bearing))
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 20_000)
    content = download(api, task, "zip")
    assert b"PK\x06\x06" in content
    (tmp_path / "large.zip").write_bytes(content)
    subprocess.run([program("unzip"), "-tq", tmp_path / "large.zip"], check=True)


def test_users_text_stays_text(api, campaign, volunteer):
    task = task_at(campaign, title="=SUM(A1:A2)", reference="007")
    shoot(volunteer, campaign, task, 0, name="@cmd.jpg")
    (row,) = rows_of(api, campaign)
    assert (row["task_reference"], row["task_title"]) == ("'007", "'=SUM(A1:A2)")
    assert row["uploaded_name"] == "'@cmd.jpg"
    (listed,) = rows_of(api, campaign, "tasks-csv")
    assert (listed["id"], listed["title"], float(listed["lat"])) == (
        "'007",
        "'=SUM(A1:A2)",
        task.lat,
    )
    (feature,) = json.loads(download(api, campaign, "tasks-geojson"))["features"]
    assert feature["properties"].items() >= {"id": "007", "title": "=SUM(A1:A2)"}.items()


@pytest.mark.parametrize(
    "text", ["007", "1.10", "3/4", "1e5", "1234567890123456", "MAR1", "2-Jan", "TRUE", "-1", " =A1"]
)
def test_what_a_spreadsheet_would_change_is_marked(text):
    assert as_text(text) == f"'{text}"
    assert from_text(as_text(text)) == text


@pytest.mark.parametrize("text", ["B-001", "12", "12 Main Street", "Mayor's house", "École"])
def test_other_text_is_left_alone(text):
    assert as_text(text) == text


def test_no_formula_starts_after_another_lands_separator():
    assert as_text("Mill;=1+1") == "Mill;'=1+1"


def test_gdal_reads_the_geojson(api, campaign, volunteer, tmp_path):
    shoot(volunteer, campaign, task_at(campaign, title="Café", reference="007"), 0)
    send(volunteer, campaign, photo_bytes(3))
    path = tmp_path / "photos.geojson"
    path.write_bytes(download(api, campaign, "geojson"))
    read = subprocess.run([program("ogrinfo"), "-al", path], capture_output=True, text=True)
    assert (read.returncode, read.stderr) == (0, "")
    for expected in ("Feature Count: 2", "task_reference (String) = 007", f"POINT ({TARGET[1]} "):
        assert expected in read.stdout


def test_a_download_has_a_plain_name_beside_its_own(api, owner):
    response = api.get(api_url(make_task(owner, title='École "3"'), "export/csv/"))
    assert response.headers["Content-Disposition"] == (
        "attachment; filename=\"ecole_3-selected.csv\"; filename*=utf-8''%C3%89cole_3-selected.csv"
    )


def test_an_empty_export_is_still_well_formed(api, campaign):
    assert json.loads(archive_of(api, campaign).read("manifest.json"))["photos"] == []
    assert json.loads(download(api, campaign, "geojson"))["features"] == []
    assert "no tasks yet" in report_of(api, campaign)
    assert api.get(api_url(campaign, "export/pdf/")).status_code == 404
    assert api.get(api_url(campaign, "export/zip/"), {"photos": "some"}).status_code == 400


def test_a_browser_that_has_lost_access_gets_a_page(campaign, client):
    url, outsider = api_url(campaign, "export/csv/"), client_of(make_user("outsider"))
    for who in (outsider, client):
        page = who.get(url, headers={"Accept": "text/html,*/*;q=0.8"})
        assert page.status_code == 404 and "Nothing to see here" in page.text
        assert ("Sign in</a>" in page.text) == (who is client)
        assert "detail" in who.get(url).json()


AWKWARD = ["../../x.jpg", "C:\\x.jpg", "CON.jpg", "x.JPG", "X.jpg", ".jpg", "é" * 300, "a b.exe"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(AWKWARD) | st.text(max_size=12), max_size=12))
def test_names_are_safe_and_unique(uploaded):
    wanted = [
        (str(UUID(int=at << 64)), *file_names.photo_name(each, "jpeg"))
        for at, each in enumerate(uploaded)
    ]
    given_names = list(file_names.distinct(wanted))
    assert len({each.casefold() for each in given_names}) == len(uploaded)
    for name in given_names:
        assert name.split() == [name] and len(name.encode()) < 200
        assert not set(name) & set('/\\:*?"<>|#\0') and name[0] not in ".-"
        assert name.lower().endswith((".jpg", ".jpeg")) and name.lower() != "con.jpg"
