"""The periodic pass that wakes workers for whatever a lost message or a crash left undone."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Count
from django.utils import timezone

from tasks_app.models import Heartbeat
from tasks_app.services import leases, queue, scheduling

HEARTBEAT_LIFE = timedelta(seconds=30)


def sweep() -> None:
    Heartbeat(pk=1, at=timezone.now()).save()
    for kind, due in leases.due_jobs().values_list("kind").annotate(Count("pk")):
        for _ in range(min(due, 4 * settings.WORKER_THREADS)):
            queue.wake(kind)
    for task_id in scheduling.outdated_tasks().values_list("pk", flat=True):
        scheduling.start_run_if_due(task_id)


def worker_is_alive() -> bool:
    return Heartbeat.objects.filter(at__gt=timezone.now() - HEARTBEAT_LIFE).exists()
