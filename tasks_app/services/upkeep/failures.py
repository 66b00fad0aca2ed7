"""Jobs that were given up on."""

from django.db import transaction
from django.db.models import QuerySet

from tasks_app.models import Job
from tasks_app.services.base import scheduling
from tasks_app.services.base.jobs import queue


@transaction.atomic
def retry(jobs: QuerySet[Job]) -> int:
    failed = list(jobs.filter(has_failed=True).select_related("photo__task"))
    for job in failed:
        job.delete()
        if job.photo:
            queue.enqueue(Job.Kind.PREPARE, task=job.photo.task, photo=job.photo)
        elif job.run_id:
            scheduling.mark_changed(job.task_id)  # Its run is over, so a new one starts.
        else:
            queue.enqueue(Job.Kind(job.kind), task=job.task, payload=job.payload)
    return len(failed)
