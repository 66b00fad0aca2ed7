"""The periodic pass that wakes workers for whatever a lost message or a crash left undone."""

from tasks_app.models import Heartbeat, Job
from tasks_app.services.base import mail, scheduling
from tasks_app.services.base.jobs import health, queue
from tasks_app.services.webhooks import outbox


def sweep() -> None:
    scheduling.start_due_runs()
    mail.send_in_background()
    outbox.send_in_background()
    queue.check_broker()
    for kind in Job.Kind.values:
        if queue.due_jobs().filter(kind=kind).exists():
            queue.send(kind)
    health.beat(Heartbeat.Role.SCHEDULER)
