"""The slow round: expired uploads, tasks that have ended or are past retention, orphaned files."""

import logging
import time
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from tasks_app.models import Campaign, Heartbeat, Photo, Submission, Task
from tasks_app.services.campaigns import daily
from tasks_app.services.photos import blurring, pending, removal, uploads
from tasks_app.services.reconstruction import previews
from tasks_app.services.results import notifications
from tasks_app.services.upkeep import orphans
from tasks_app.services.webhooks import outbox

logger = logging.getLogger(__name__)

TIDY_EVERY = timedelta(minutes=5)
REPEATS_KNOWN_FOR = timedelta(days=14)  # As long as a sign-in lasts.


def tidy() -> None:
    now = timezone.now()
    uploads.expire()
    pending.erase_abandoned()
    Session.objects.filter(expire_date__lt=now).delete()
    Heartbeat.objects.filter(at__lt=now - TIDY_EVERY).delete()
    Submission.objects.filter(created_at__lt=now - REPEATS_KNOWN_FOR).delete()
    outbox.forget_old()
    notifications.announce_ended_tasks()
    daily.post_due()
    apply_retention()
    previews.drop_outlived()
    blurring.ask_for_search()  # After an upgrade, a restore, or a time with no image model.
    # One of the 256 folders each time: every file is looked at about once a day.
    orphans.remove_in(f"{int(time.time() / TIDY_EVERY.total_seconds()) % 256:02x}")


def apply_retention() -> None:
    """Deletes what closed or ended, and last got a photo, more than RETENTION_DAYS ago."""
    if not settings.RETENTION_DAYS:
        return
    cutoff = timezone.now() - timedelta(days=settings.RETENTION_DAYS)
    recent = Photo.objects.filter(created_at__gte=cutoff)
    over = Q(closed_at__lt=cutoff) | Q(ends_at__lt=cutoff) | Q(campaign__closed_at__lt=cutoff)
    quiet = ~Exists(recent.filter(task=OuterRef("pk")))
    for task in Task.objects.filter(over, quiet, created_at__lt=cutoff):
        logger.warning("Retention deletes the task %s", task.pk)
        removal.remove_task(task)
    quiet = ~Exists(recent.filter(campaign=OuterRef("pk")))
    for campaign in Campaign.objects.filter(quiet, closed_at__lt=cutoff, tasks=None):
        logger.warning("Retention deletes the campaign %s", campaign.pk)
        removal.remove_campaign(campaign)
