"""What a team is told when a result is worse than it looks, or a side will never be covered."""

from selection.visual import model
from tasks_app.models import Campaign
from tasks_app.services import tasks
from tasks_app.services.base import scheduling
from tasks_app.services.runs import without_model
from tests.support.shapes import box
from tests.support.web import api_url, make_task, photo_at, run_jobs, upload


def test_a_missing_model_is_said_until_a_restart_finds_it(api, owner, admin_client, monkeypatch):
    campaign = Campaign.objects.create(owner=owner, title="Storm")
    task = make_task(owner, campaign=campaign)
    pages = [task.get_absolute_url(), campaign.get_absolute_url(), "/admin/tasks_app/job/"]

    def said():
        return [b"without the image model" in admin_client.get(each).content for each in pages]

    with monkeypatch.context() as patch:
        patch.setattr(model, "session", lambda: None)
        upload(api, task, photo_at(0))
        run_jobs()
    assert said() == [True] * 3
    without_model.select_again()
    scheduling.start_due_runs()
    run_jobs()
    assert said() == [False] * 3


def test_the_team_is_told_of_a_wall_with_no_place_to_stand(api, owner):
    house = tasks.publish(title="House", owner=owner, shape=box(0, 0, 15, 15))
    assert api.get(api_url(house, "results/")).json()["no_spot"] == []
    house.keep_out_areas.create(shape=box(-60, 15, 75, 90))
    assert api.get(api_url(house, "results/")).json()["no_spot"] == [0]
