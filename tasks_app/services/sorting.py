"""Sorts a photo that was sent to a campaign into one of its tasks."""

from selection.geo import bearing_and_distance
from selection.records import PhotoRecord
from tasks_app.models import Campaign, Task


def task_for(campaign: Campaign, record: PhotoRecord, current: Task | None = None) -> Task | None:
    position = record.position
    if position is None:
        return current
    return min(
        campaign.tasks.filter(closed_at=None),
        key=lambda task: bearing_and_distance(position, (task.lat, task.lon))[1],
        default=current,
    )
