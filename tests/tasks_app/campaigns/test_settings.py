import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tasks_app.models import Campaign, Photo, SectorReport, Task
from tests.support.web import api_url, client_of, make_task, make_user, run_jobs
from tests.tasks_app.campaigns.builders import post, shoot, task_at, teammate

FORM = {"title": "Old town", "radius_m": 150, "licence": "CC-BY-4.0", "apply": "changed"}


def patch(client, campaign, **body):
    return client.patch(api_url(campaign), body, format="json")


def test_a_title_is_enough(api):
    response = api.post("/api/v1/campaigns/", {"title": "Flood"}, format="json")
    assert response.status_code == 201
    assert response.json()["join_url"].endswith(Campaign.objects.get().join_path)
    assert [each["title"] for each in api.get("/api/v1/campaigns/").json()["results"]] == ["Flood"]
    assert api.post("/api/v1/campaigns/", {"title": "As a form"}).status_code == 201
    assert api.post("/api/v1/campaigns/", {}, format="json").status_code == 400


@pytest.mark.parametrize(
    ("defaults", "field"),
    [
        ({"radius_m": -1}, "radius_m"),
        ({"radius": 100}, "radius"),
        ({"lat": 5}, "lat"),
        ({"formats": ["gif"]}, "formats"),
        ({"radius_m": 10, "min_distance_m": 20}, "min_distance_m"),
        ({"starts_at": "2026-05-02T08:00", "ends_at": "2026-05-01T08:00"}, "ends_at"),
    ],
)
def test_defaults_are_checked_like_a_task(api, campaign, defaults, field):
    response = patch(api, campaign, defaults=defaults)
    assert response.status_code == 400
    assert field in response.json()["defaults"]
    assert api.get(api_url(campaign)).json()["defaults"] == {"radius_m": 150}


def test_a_time_with_no_offset_is_local_to_each_place(api, owner, campaign):
    patch(api, campaign, defaults={"starts_at": "2026-05-01T08:00", "formats": [".JPG"]})
    campaign.refresh_from_db()
    vienna = make_task(owner, campaign=campaign, lat=48.2, lon=16.37)
    xian = make_task(owner, campaign=campaign)
    assert vienna.spec().to_json()["starts_at"] == "2026-05-01T08:00:00+02:00"
    assert xian.spec().to_json()["starts_at"] == "2026-05-01T08:00:00+08:00"
    assert campaign.defaults["formats"] == xian.formats == ["jpeg"]


def test_defaults_reach_existing_tasks_only_when_applied(api, campaign, volunteer):
    idle, busy = task_at(campaign, budget=3), task_at(campaign, 400)
    photo = shoot(volunteer, campaign, busy, 0)
    run_jobs()
    patch(api, campaign, defaults={"radius_m": 150, "min_resolution": 2000})
    assert not Task.objects.filter(min_resolution=2000).exists()

    assert post(api, campaign, "apply-defaults/").json() == {"count": 2}
    run_jobs()
    assert Task.objects.filter(min_resolution=2000).count() == 2
    assert Photo.objects.get(pk=photo.pk).outcome == "rejected"
    assert Task.objects.get(pk=idle.pk).budget == 3

    assert post(api, campaign, "apply-defaults/", settings=["budget"]).json() == {"count": 1}
    assert Task.objects.get(pk=idle.pk).budget is None


def test_a_default_that_cuts_a_line_anew_drops_the_reports_on_its_stretches(
    api, campaign, volunteer
):
    line = {"type": "LineString", "coordinates": [[108.904, 34.246], [108.906, 34.246]]}
    road = task_at(campaign, shape=line, standoff_m=30)
    report = {"task": road.pk, "sector": 1}
    post(volunteer, campaign, "guidance/", unreachable=[report])
    assert SectorReport.objects.count() == 1

    patch(api, campaign, defaults={"standoff_m": 10})
    post(api, campaign, "apply-defaults/")
    assert Task.objects.get().side_count > road.side_count
    assert not SectorReport.objects.exists()


def test_defaults_that_do_not_suit_one_task_change_none(api, campaign):
    task_at(campaign, title="Crater", min_distance_m=100)
    task_at(campaign, 400)
    patch(api, campaign, defaults={"radius_m": 80})
    response = post(api, campaign, "apply-defaults/")
    assert response.status_code == 400
    assert "Crater" in response.text
    assert set(Task.objects.values_list("radius_m", flat=True)) == {150}


@pytest.mark.parametrize(
    ("apply", "budget", "radius_m"), [("changed", 5, 40), ("all", 5, 150), ("none", None, 40)]
)
def test_the_form_passes_settings_on_as_asked(api, campaign, apply, budget, radius_m):
    task = task_at(campaign, radius_m=40)
    response = api.post(f"/campaigns/{campaign.pk}/edit/", FORM | {"budget": 5, "apply": apply})
    assert response.status_code == 302
    task.refresh_from_db()
    campaign.refresh_from_db()
    assert (task.budget, task.radius_m) == (budget, radius_m)
    assert campaign.defaults == {"radius_m": 150, "budget": 5}


def test_the_form_keeps_what_it_does_not_show(api, campaign):
    defaults = {"radius_m": 150, "priority": 3, "starts_at": "2026-05-01T08:00:30+02:00"}
    patch(api, campaign, defaults=defaults)
    api.post(f"/campaigns/{campaign.pk}/edit/", FORM | {"starts_at": "2026-05-01T08:00"})
    assert api.get(api_url(campaign)).json()["defaults"] == defaults


def test_the_form_shows_an_error_at_its_field(api):
    response = api.post("/campaigns/new/", FORM | {"min_distance_m": 200})
    assert list(response.context["form"].errors) == ["min_distance_m"]
    assert not Campaign.objects.exists()


def test_who_may_do_what(campaign, volunteer):
    viewer, editor = teammate(campaign, "viewer"), teammate(campaign, "editor")
    outsider = client_of(make_user("outsider"))
    callers = (outsider, volunteer, viewer, editor)
    for path in ("", "progress/", "tray/", "team/", "export/csv/"):
        statuses = [each.get(api_url(campaign, path)).status_code for each in callers]
        assert statuses == [404, 403, 200, 200], path
    assert [patch(each, campaign, title="x").status_code for each in callers] == [
        404,
        403,
        403,
        200,
    ]
    assert [each.delete(api_url(campaign)).status_code for each in callers] == [404, 403, 403, 403]
    assert viewer.get(api_url(campaign)).json()["join_url"] is None
    for page, status in {"": 200, "report/": 200, "invite/": 403, "import/": 403}.items():
        response = viewer.get(f"/campaigns/{campaign.pk}/{page}")
        assert response.status_code == status
        assert campaign.join_token not in response.text
        assert outsider.get(f"/campaigns/{campaign.pk}/{page}").status_code == 404


def test_deleting_takes_tasks_photos_and_files(api, campaign, volunteer, settings):
    task = task_at(campaign)
    shoot(volunteer, campaign, task, 0)
    shoot(volunteer, campaign, task, 90, 5000)
    run_jobs()
    assert api.delete(api_url(campaign)).status_code == 204
    run_jobs()
    assert not Task.objects.exists() and not Photo.objects.exists()
    assert [each for each in settings.MEDIA_ROOT.rglob("*") if each.is_file()] == []


def test_the_board_puts_urgent_tasks_first_and_counts_photos(api, campaign, volunteer):
    done = task_at(campaign, title="Done", angle_interval_deg=360)
    task_at(campaign, 400, title="Urgent", priority=3)
    shoot(volunteer, campaign, done, 0)
    shoot(volunteer, campaign, done, 180, 5000)
    run_jobs()
    board = api.get(api_url(campaign, "progress/")).json()
    assert [(each["title"], each["photos"]) for each in board["tasks"]] == [
        ("Urgent", 0),
        ("Done", 1),
    ]
    assert board["tasks"][0]["rings"] == [["missing"] * 8]
    counted = {"tasks": 2, "empty": 1, "sides": 9, "photos": 2, "waiting": 1, "volunteers": 1}
    assert board["totals"].items() >= counted.items()


@pytest.mark.parametrize(
    "url",
    [
        "/api/v1/campaigns/{}/progress/",
        "/api/v1/campaigns/{}/tray/",
        "/api/v1/campaigns/{}/export/zip/?photos=all",
        "/campaigns/{}/report/?photos=all",
    ],
)
def test_queries_do_not_grow_with_the_campaign(api, campaign, volunteer, url):
    counts = []
    for numbers in ([0], [1, 2, 3]):
        for number in numbers:
            task = task_at(campaign, 400 * number)
            shoot(volunteer, campaign, task, 10 * number, seed=number)
            shoot(volunteer, campaign, task, 180, 5000, seed=10 + number)
        run_jobs()
        with CaptureQueriesContext(connection) as queries:
            response = api.get(url.format(campaign.pk))
            assert response.status_code == 200 and response.getvalue()
        counts.append(len(queries))
    assert counts[0] == counts[1]
