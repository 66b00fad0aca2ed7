"""Which parts of the install are at work."""

import os
import socket
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from tasks_app.models import Heartbeat

HEARTBEAT_LIFE = timedelta(seconds=20)


def beat(role: Heartbeat.Role) -> None:
    name = f"{role} {os.getpid()} on {socket.gethostname()}"[:200]
    Heartbeat(name=name, role=role, at=timezone.now()).save()


def living() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(at__gt=timezone.now() - HEARTBEAT_LIFE)


def roles_at_work() -> dict[str, bool]:
    seen = set(living().values_list("role", flat=True))
    return {role: role in seen for role in Heartbeat.Role.values}
