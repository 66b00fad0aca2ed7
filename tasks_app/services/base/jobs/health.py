"""Which parts of the install are at work."""

import os
import socket
from datetime import timedelta

from django.core.cache import caches
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone

from tasks_app.models import Heartbeat
from tasks_app.services.base.jobs.outages import is_disk_full

HEARTBEAT_LIFE = timedelta(seconds=20)
PROBE = "pending/readyz"
TAKES_WRITES = "storage:takes-writes"


def beat(role: Heartbeat.Role) -> None:
    name = f"{role} {os.getpid()} on {socket.gethostname()}"[:200]
    Heartbeat(name=name, role=role, at=timezone.now()).save()


def living() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(at__gt=timezone.now() - HEARTBEAT_LIFE)


def roles_at_work() -> dict[str, bool]:
    seen = set(living().values_list("role", flat=True))
    return {role: role in seen for role in Heartbeat.Role.values}


def check_storage() -> None:
    """Raises OSError. Writes only at first and after an outage: a bucket may keep every version."""
    if caches["local"].get(TAKES_WRITES):
        default_storage.exists(PROBE)
        return
    try:
        default_storage.save(PROBE, ContentFile(b""))
        default_storage.delete(PROBE)
    except OSError as error:
        if not is_disk_full(error):  # A full server must stay in reach, for deleting things.
            raise
    else:
        caches["local"].set(TAKES_WRITES, True, timeout=None)


def doubt_storage() -> None:
    caches["local"].delete(TAKES_WRITES)
