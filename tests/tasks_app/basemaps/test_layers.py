import pytest

from tasks_app.models import Basemap
from tasks_app.services.basemaps import layers

XYZ = {"name": "Satellite", "kind": "xyz", "max_zoom": 19}
ADDRESS = "https://t{s}.tiles.test/{z}/{x}/{y}.jpg?key=1"


def add(admin, **values):
    return admin.post("/admin/tasks_app/basemap/add/", XYZ | values)


def test_the_policy_follows_the_layers_on_pages_with_a_map(admin, api):
    def policy(path):
        return api.get(path)["Content-Security-Policy"]

    assert add(admin, url=ADDRESS, credit="<img src=x>").status_code == 302
    [images] = [each for each in policy("/tasks/new/").split(";") if "img-src" in each]
    assert {"https://ta.tiles.test", "https://tc.tiles.test", "'self'"} <= set(images.split())
    assert "tiles.test" not in policy("/")
    assert layers.offered()[1].credit_html == "&lt;img src=x&gt;"
    Basemap.objects.all().delete()
    assert "tiles.test" not in policy("/tasks/new/")


def test_the_order_of_the_layers(admin, town, settings):
    add(admin, url=ADDRESS)
    add(admin, url=ADDRESS, name="First", is_first="on")
    offered = layers.offered()
    assert [each.name for each in offered] == ["First", town.name, "Online map", "Satellite"]
    assert offered[2].url == settings.LEAFLET_CONFIG["TILES"][0][1]


def test_uploaded_imagery_is_not_offered_to_the_public(town, api, task, client):
    shared = api.post(f"/api/v1/tasks/{task.pk}/share/").json()["url"] + "map/"
    join = api.get(f"/api/v1/tasks/{task.pk}/").json()["join_url"]
    pages = [(api, f"/tasks/{task.pk}/"), (client, join), (client, shared), (client, "/explore/")]

    def offers():
        return [f"/basemaps/{town.pk}/" in who.get(path).text for who, path in pages]

    assert offers() == [True, True, True, True]
    Basemap.objects.update(is_imagery=True)
    assert offers() == [True, True, False, False]


def test_a_pasted_wms_request_is_cut_down_to_its_service(admin):
    pasted = "https://wms.test/ows?map=flood&SERVICE=WMS&REQUEST=GetMap&LAYERS=after&BBOX=1,2,3,4"
    add(admin, kind="wms", url=pasted)
    assert Basemap.objects.values_list("url", "wms_layers").get() == (
        "https://wms.test/ows?map=flood",
        "after",
    )


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"url": "https://tiles.test/map.png"}, "holds {z}, {x} and {y}"),
        ({"url": "https://tiles.test/{z}/{x}/{y}?k={key}"}, "{key} is not known"),
        ({"url": "https://tiles.test;script-src/{z}/{x}/{y}"}, "Give an http or https address"),
        ({"url": "https://wms.test/", "kind": "wms"}, "Name the layer"),
        ({"url": ADDRESS, "kind": "vector"}, "Select a valid choice"),
    ],
)
def test_a_layer_that_cannot_work_is_refused(admin, values, cause):
    assert cause in add(admin, **values).text
    assert not Basemap.objects.exists()
