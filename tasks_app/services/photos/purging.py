"""Removes the rows of a task or a campaign that is marked deleted, one short step in each job."""

import time
from typing import Any

from django.db.models import Q, QuerySet

from tasks_app.models import Campaign, Job, Photo, Task, Upload
from tasks_app.services.base import indexes
from tasks_app.services.base.jobs import queue
from tasks_app.services.base.jobs.leases import finishing
from tasks_app.services.photos import removal

TASKS_AT_ONCE = 100
# SQLite's waiting writers try again this often, so steps back to back would shut them out.
REST_SECONDS = 0.1


def purge(job: Job) -> None:
    """A campaign's tasks go first, then its tray, then the campaign."""
    campaign_id = job.payload.get("campaign")
    theirs = Q(campaign=campaign_id) if campaign_id else Q(pk=job.payload["task"])
    tasks = Task.with_deleted.filter(theirs).order_by()
    task_ids = list(tasks.values_list("pk", flat=True)[:TASKS_AT_ONCE])
    for task_id in task_ids:
        indexes.discard(task_id)
    time.sleep(REST_SECONDS)
    with finishing(job):
        if task_ids:
            is_done = _step(tasks.filter(pk__in=task_ids), "task") and not campaign_id
        else:
            is_done = _step(Campaign.with_deleted.filter(pk=campaign_id), "campaign")
        if not is_done:
            queue.enqueue(Job.Kind.PURGE, payload=job.payload)


def _step(scopes: QuerySet[Any], kind: str) -> bool:
    """Deletes some of their photos or, once there are none, the scopes. True when they are gone."""
    # Locked first, so that no late writer adds a row which points at them.
    inside = {f"{kind}__in": list(scopes.select_for_update().values_list("pk", flat=True))}
    photos = Photo.objects.filter(**inside).values_list("pk", flat=True)
    if photo_ids := list(photos[: removal.PHOTOS_AT_ONCE]):
        removal.delete_photo_rows(photo_ids)
        return False
    removal.remove_uploads(Upload.objects.filter(**inside))
    scopes.only("pk").delete()
    return True
