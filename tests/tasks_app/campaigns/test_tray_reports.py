"""Moving photos by hand says what became of them."""

from harness.photo_files import photo_bytes
from tasks_app.models import Photo
from tests.support.web import client_of, make_user, run_jobs
from tests.tasks_app.campaigns.builders import post, send, shoot, task_at


def move(api, campaign, photo, **where):
    report = post(api, campaign, "assignments/", ids=[str(photo.pk)], **where).json()
    return report["count"], [note["text"] for note in report["notes"]]


def test_sorting_again_does_not_claim_a_move(api, campaign):
    task = task_at(campaign)
    unplaced, placed = send(api, campaign, photo_bytes(1)), shoot(api, campaign, task, 0)
    far = shoot(api, campaign, task, 90, 5000)
    assert move(api, campaign, unplaced, automatic=True) == (0, ["No position to sort by"])
    assert move(api, campaign, far, automatic=True) == (0, ["No task fits"])
    assert move(api, campaign, placed, automatic=True) == (
        0,
        ["Already in the task that fits best"],
    )


def test_a_move_out_of_reach_says_that_the_task_rejects_it(api, campaign):
    mill = task_at(campaign, title="Mill", radius_m=150)
    photo = shoot(api, campaign, mill, 0, 2000)
    rejected = "Rejected by the distance limits of Mill"
    assert move(api, campaign, photo, task=str(mill.pk)) == (1, [rejected])
    assert move(api, campaign, photo, task=str(mill.pk))[0] == 0


def test_a_move_waives_a_missing_position_but_not_a_later_one(api, campaign):
    mill = task_at(campaign, radius_m=150)
    photo = send(api, campaign, photo_bytes(1))
    assert move(api, campaign, photo, task=str(mill.pk)) == (1, [])
    api.patch(f"/api/v1/photos/{photo.pk}/", {"lat": 48.2, "lon": 16.37}, format="json")
    run_jobs()
    assert mill.photos.get().outcome == "rejected"


def test_an_admin_shows_a_tray_photo_again(api, campaign):
    admin = client_of(make_user("admin", is_staff=True, is_superuser=True))
    photo = send(api, campaign, photo_bytes(1))
    for action, said in [("hide", "hidden: 1"), ("show", "again: 1"), ("show", "again: 0")]:
        form = {"action": action, "_selected_action": photo.pk}
        assert said in admin.post("/admin/tasks_app/photo/", form, follow=True).text
    assert Photo.objects.values_list("outcome", "reason").get() == ("pending", "")
