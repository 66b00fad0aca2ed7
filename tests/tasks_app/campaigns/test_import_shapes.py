"""Map files and other workbooks: shapes, projections, layers and typed attributes."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
import shapely
import xlwt
from openpyxl import Workbook
from pyogrio import raw
from pyproj import Transformer

from selection.plane import Plane
from selection.tables import archives, map_files
from tasks_app.models import Task
from tasks_app.services.targets import attributes, lists
from tests.tasks_app.campaigns.builders import import_list
from tests.tasks_app.campaigns.test_import import feature, geojson, table
from tests.tasks_app.campaigns.test_import_choices import saved

PLANE = Plane((48.21, 16.357))
HOUSES = [
    shapely.transform(box, lambda xy: np.column_stack(PLANE.point(*xy.T)[::-1]))
    for box in (shapely.box(0, 0, 20, 10), shapely.box(20, 0, 32, 10))
]
COLUMNS = {
    "id": ["B-1", "B-2"],
    "name": ["Town hall", "Základní škola Třebíč"],
    "storeys": [4, 2],
    "parcel": ["0071", "72"],
}


def zipped(files):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def written(path, epsg=4326, shapes=HOUSES, **options):
    to_grid = Transformer.from_crs(4326, epsg, always_xy=True).transform
    projected = shapely.transform(shapes, to_grid, interleaved=False)
    columns = [np.array(each, object if each[0] != 4 else np.int32) for each in COLUMNS.values()]
    options |= {"crs": f"EPSG:{epsg}", "geometry_type": "Polygon"}
    raw.write(path, shapely.to_wkb(projected), columns, list(COLUMNS), **options)
    return path.read_bytes()


def shapefile(folder, *, without=(), **options):
    written(folder / "houses.shp", 31256, **options)
    parts = [each for each in folder.iterdir() if each.suffix not in without]
    files = {f"Survey/{each.name.upper()}": each.read_bytes() for each in parts}
    return zipped(files | {"__MACOSX/Survey/._HOUSES.SHP": b"junk"})


def kml(*folders):
    body = "".join(f"<Folder><name>{name}</name>{marks}</Folder>" for name, marks in folders)
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{body}</Document></kml>'


def placemarks():
    for at, house in enumerate(HOUSES):
        corners = " ".join(f"{x},{y},170" for x, y in house.exterior.coords)
        data = "".join(
            f'<Data name="{name}"><value>{COLUMNS[name][at]}</value></Data>'
            for name in ("id", "storeys", "parcel")
        )
        yield (
            f'<Placemark id="ID_{at}"><name>{COLUMNS["name"][at]}</name>'
            f"<ExtendedData>{data}</ExtendedData><MultiGeometry>"
            "<Point><coordinates>16.357,48.21</coordinates></Point><Polygon><outerBoundaryIs>"
            f"<LinearRing><coordinates>{corners}</coordinates></LinearRing>"
            "</outerBoundaryIs></Polygon></MultiGeometry></Placemark>"
        )


def ods(rows):
    def cell(value):
        if value == "0071":  # A number that its format pads.
            kind = ' office:value-type="float" office:value="71"'
        else:  # Some writers state no type for text.
            kind = f' office:value-type="float" office:value="{value}"' * isinstance(value, int)
        return f"<table:table-cell{kind}><text:p>{value}</text:p></table:table-cell>"

    body = "".join(
        row if isinstance(row, str) else "".join(map(cell, row)).join(ROW) for row in rows
    )
    content = f'<table:table table:name="List">{body}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{content}</office:document-content>",
        }
    )


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("List")
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            padded = (71, xlwt.easyxf(num_format_str="0000"))
            sheet.write(row, column, *(padded if value == "0071" else [value]))
    return saved(book)


ROW = ("<table:table-row>", "</table:table-row>")
ROWS = [(*COLUMNS, "WKT"), *zip(*COLUMNS.values(), shapely.to_wkt(HOUSES, 9), strict=True)]
FILES = {
    "geopackage": lambda folder: written(folder / "houses.gpkg", 32633),
    "shapefile": shapefile,
    "shapefile with no code page or index": lambda folder: shapefile(
        folder, without=(".cpg", ".shx"), encoding="cp1250"
    ),
    "kml with a schema": lambda folder: written(folder / "houses.kml", driver="KML"),
    "kmz": lambda _: zipped({"doc.kml": kml(("Houses", "".join(placemarks())))}),
    "ods": lambda _: ods(ROWS),
    "xls": lambda _: xls(ROWS),
    "wkt": lambda _: table(ROWS[1:], ROWS[0]),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_file_gives_the_same_footprints(api, campaign, tmp_path, kind):
    answer = import_list(api, campaign, FILES[kind](tmp_path))
    assert answer.status_code == 200, answer.text
    tasks = Task.objects.order_by("reference")
    assert [(each.reference, each.title, each.attributes) for each in tasks] == [
        ("B-1", "Town hall", {"storeys": 4, "parcel": "0071"}),
        ("B-2", "Základní škola Třebíč", {"storeys": 2, "parcel": "72"}),
    ]
    for task, house in zip(tasks, HOUSES, strict=True):
        assert shapely.geometry.shape(task.shape).hausdorff_distance(house) < 1e-7
    assert import_list(api, campaign, FILES["wkt"](None)).json()["unchanged"] == 2


def test_a_projection_that_the_file_does_not_state_is_asked_for(api, campaign, tmp_path):
    for content, epsg in [
        (shapefile(tmp_path, without=[".prj"]), 31256),
        ("title;Easting;Northing\nHall;600814,5;5340531,2", 32633),
    ]:
        assert import_list(api, campaign, content).json()["needs_projection"]
        row = import_list(api, campaign, content, epsg=epsg).json()["rows"][0]
        assert (row["lat"], row["lon"]) == pytest.approx((48.21, 16.357), abs=3e-4)
    swapped = import_list(api, campaign, "x,y\n5340531.2,600814.5", epsg=32633)
    assert "far outside" in swapped.json()["detail"]
    assert "not the code" in import_list(api, campaign, content, epsg=12).json()["detail"]


def test_kml_folders_come_together_and_other_layers_one_at_a_time(api, campaign):
    plan = import_list(api, campaign, kml(*zip("NS", placemarks(), strict=True))).json()
    assert [row["attributes"]["folder"] for row in plan["rows"]] == ["N", "S"]
    assert (plan["sheets"], plan["left_out_sheets"]) == (["All folders", "N", "S"], [])
    gpx = (
        '<gpx version="1.1"><wpt lat="47" lon="8"><name>Well</name><desc>Deep</desc></wpt>'
        '<trk><name>Levee</name><trkseg><trkpt lat="47" lon="8"/><trkpt lat="47.001" lon="8"/>'
        "</trkseg></trk></gpx>"
    )
    assert import_list(api, campaign, gpx).json()["left_out_sheets"] == ["tracks"]
    import_list(api, campaign, gpx, sheet="tracks")
    assert Task.objects.get(title="Well").description == "Deep"
    assert Task.objects.get(title="Levee").shape["type"] == "LineString"


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("POLYGON ((8 47, 8.001 47,\r\n  8.001 47.001, 8 47))\r\n", "Polygon"),
        ('geom\n"SRID=32632;LINESTRING Z (424000 5205600 1, 424100 5205600 1)"', "LineString"),
        ("label,geometry\nA,47.0 8.0 0 5;47.0 8.001 0 5;47.001 8.0 0 5;47.0 8.0 0 5", "Polygon"),
        (json.dumps({"type": "LineString", "coordinates": [[8, 47], [8.001, 47]]}), "LineString"),
    ],
)
def test_a_shape_is_read_from_text(content, kind):
    (target,) = lists.read(io.BytesIO(content.encode())).targets
    assert target.values["shape"]["type"] == kind
    assert (target.lat, target.lon) == pytest.approx((47, 8), abs=0.01)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["4", "", "n/a", "-2"], [4, None, None, -2]),
        (["4", "0071"], ["4", "0071"]),
        (["2,5", "1,500"], [2.5, 1.5]),
        (["1,500", "3"], ["1,500", "3"]),
        (["1,200.5", "1.25E+01", "12E3"], ["1,200.5", "1.25E+01", "12E3"]),
        (["1,200.5", "1.25E+01", "7"], [1200.5, 12.5, 7]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
        (["TRUE", "false"], [True, False]),
        (["None", "Minor"], ["None", "Minor"]),
        (["+4312345", "12345678901234567"], ["+4312345", "12345678901234567"]),
    ],
)
def test_a_column_has_one_type(cells, values):
    assert repr(attributes.of_cells(cells)) == repr(values)


def test_a_workbook_and_geojson_keep_their_own_types():
    book = Workbook()
    book.active.append(["lat", "lon", "zip", "storeys", "storeys", "shape"])
    book.active.append([47, 8, "1010", 4, 5.5, "L-shaped"])
    values = {"zip": "1010", "storeys": 4, "storeys (2)": 5.5, "shape": "L-shaped"}
    for content in (saved(book), geojson(feature([8, 47], **values)).encode()):
        assert lists.read(io.BytesIO(content)).targets[0].values["attributes"] == values


def test_a_later_list_adds_attributes_and_keeps_the_shape_that_it_names(api, campaign):
    import_list(api, campaign, FILES["wkt"](None))
    plan = import_list(api, campaign, "id,lat,lon,parcel,use\nB-2,48.21,16.3573,72,school").json()
    assert plan["rows"][0]["changes"] == ["attributes"]
    task = Task.objects.get(reference="B-2")
    assert task.shape and task.attributes == {"storeys": 2, "parcel": "72", "use": "school"}
    import_list(api, campaign, "id,lat,lon\nB-2,48.3,16.4")
    assert Task.objects.get(reference="B-2").shape is None


FAR_CORNER = (
    '<table:table-row table:number-rows-repeated="1000000"><table:table-cell'
    ' table:number-columns-repeated="16000" office:value-type="float" office:value="1"/>'
    "</table:table-row>"
)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\0\0\x27\x0a" + bytes(96), "Zip it"),
        (zipped({"notes.txt": "x"}), "holds no shapefile"),
        (kml(("Cut", "<Placemark>"))[:-20], "damaged"),
        (
            kml(("Linked", "<NetworkLink><Link><href>x.kml</href></Link></NetworkLink>")),
            "no points",
        ),
        (ods([ROWS[0], FAR_CORNER]), "workbook|too much"),
        (table([[1] * 300], ["lat", "lon", *range(298)]), "too many columns"),
        ('wkt\n"POLYGON ((8 47, 8.001 47, 8.0"', "cut it short"),
        ('wkt\n"POLYGON ((8 47, 8.1 47.1, 8.1 47, 8 47.1, 8 47))"', "crosses itself"),
        (geojson(feature([[8 + at / 1e6, 47] for at in range(10_001)], "LineString")), "10,000"),
    ],
    ids=lambda each: each[:16] if isinstance(each, str) else "",
)
def test_a_refusal_names_its_cause(api, campaign, content, cause):
    response = import_list(api, campaign, content)
    assert response.status_code == 400
    assert any(each in response.json()["detail"] for each in cause.split("|"))


def test_a_zip_file_that_unpacks_past_the_limit_is_refused(api, campaign, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2**20)
    answer = import_list(api, campaign, zipped({"doc.kml": " " * 2**21}))
    assert "1 MB once unpacked" in answer.json()["detail"]


def test_a_driver_that_is_not_allowed_is_not_loaded(api, campaign, tmp_path):
    """GDAL would read this database, which is no GeoPackage, with its SQLite driver."""
    assert "SQLite" not in map_files.DRIVERS
    content = written(tmp_path / "houses.sqlite", driver="SQLite")
    assert "damaged" in import_list(api, campaign, content).json()["detail"]


@pytest.mark.parametrize(
    ("label", "is_own", "is_kept"),
    [
        ((2, 2), False, True),
        ((25, 5), False, False),
        ((25, 5), True, True),
        ((500, 5), True, False),
    ],
)
def test_a_position_beside_a_shape_is_its_label(label, is_own, is_kept):
    lat, lon = (round(each, 7) for each in PLANE.point(*label))
    cells = {"lat": lat, "lon": lon} | ({"task_id": "a", "sides_covered": 0} if is_own else {})
    as_csv = f'{",".join(cells)},wkt\n{",".join(map(str, cells.values()))},"{HOUSES[0].wkt}"'
    as_json = json.dumps(
        {"geometry": HOUSES[0].__geo_interface__, "properties": cells, "type": "Feature"}
    )
    for text in (as_csv, as_json):
        (target,) = lists.read(io.BytesIO(text.encode())).targets
        assert PLANE.xy(target.lat, target.lon) == pytest.approx(
            label if is_kept else (10, 5), abs=0.1
        )
