"""Tells the requester when a task reaches full coverage or closes."""

from functools import partial

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.utils import timezone

from selection.sectors import SectorState
from tasks_app.access import Scope
from tasks_app.models import Run, Task


def after_run(run: Run) -> None:
    covered = run.coverage and all(each["state"] == SectorState.COVERED for each in run.coverage)
    first_time = Task.objects.filter(pk=run.task_id, covered_at=None)
    if covered and first_time.update(covered_at=timezone.now()):
        _mail(run.task, "Every side is covered")


def after_close(scope: Scope) -> None:
    _mail(scope, "Closed")


def _mail(scope: Scope, news: str) -> None:
    if scope.owner and scope.owner.email:
        subject = " ".join(f"{news}: {scope.title}".split())
        body = f"{subject}\n\n{settings.SITE_URL}{scope.get_absolute_url()}\n"
        send = partial(send_mail, subject, body, None, [scope.owner.email])
        transaction.on_commit(send, robust=True)
