"""The demo task: a simulated crowd, sent through the same intake and workers as any other."""

from io import BytesIO
from uuid import uuid5

from tasks_app.models import Task, Volunteer
from tasks_app.services import tasks
from tasks_app.services.photos import intake, records

PHOTOS = 64
VOLUNTEERS = 6
EMPTY_SECTORS = (7,)


def ensure_demo() -> Task:
    """Carries on where an interrupted start left off. Publishing the photos is the last step."""
    task = Task.objects.filter(is_simulated=True).first()
    if task and task.publish_photos:
        return task
    from selection.simulation import simulate_crowd

    crowd = simulate_crowd(PHOTOS, missing_sectors=EMPTY_SECTORS)
    task = task or tasks.publish(
        **crowd.task.to_json() | {"starts_at": crowd.task.starts_at, "ends_at": None},
        title="Town hall (simulated)",
        description="A simulated crowd photographed a rendered building. Nothing here is real.",
        is_public=True,
        is_simulated=True,
    )
    volunteers = [
        Volunteer.objects.get_or_create(
            id=uuid5(task.pk, f"volunteer {number}"), nickname=f"Simulated volunteer {number + 1}"
        )[0]
        for number in range(VOLUNTEERS)
    ]
    for number, shot in enumerate(crowd.shots):
        submission = intake.Submission(
            task, volunteers[number % VOLUNTEERS], shot.name, by_team=True
        )
        intake.receive_original(submission, BytesIO(shot.jpeg))
    records.update_photos(task.photos.filter(volunteer__in=volunteers), is_approved=True)
    return tasks.edit(task, {"publish_photos": True})
