"""What tasks and campaigns share: a title, an owner, a licence and a link to join by."""

import secrets
import uuid
from datetime import datetime, timedelta
from typing import ClassVar, Self, TypeVar

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Licence(models.TextChoices):
    CC_BY = "CC-BY-4.0", "CC BY 4.0"
    CC_BY_SA = "CC-BY-SA-4.0", "CC BY-SA 4.0"
    CC0 = "CC0-1.0", "CC0 1.0"
    REQUESTER_ONLY = "requester-only", _("For the requester's use only")


Row = TypeVar("Row", bound=models.Model)


class Living(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(deleted_at=None)


class Joinable(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="%(class)ss"
    )
    title = models.CharField(max_length=200)
    description = models.TextField(max_length=5000, blank=True)
    licence = models.CharField(max_length=20, choices=Licence, default=Licence.CC_BY)
    join_token = models.CharField(max_length=40, unique=True, default=new_token, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    deleted_at = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[Living[Self]] = Living()
    with_deleted: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.title

    @property
    def join_path(self) -> str:
        return f"/join/{self.join_token}/"

    @property
    def is_closed(self) -> bool:
        return self.closed_at is not None

    @property
    def closed_since(self) -> datetime | None:
        """Unlike `is_closed`, it also holds for the tasks of a closed campaign."""
        return self.closed_at

    @property
    def grace(self) -> timedelta:
        """How long what was made in time has to arrive."""
        return timedelta(days=7)

    def is_closed_to(self, made_at: datetime | None) -> bool:
        """Whether a photo or a finding that arrives now comes too late."""
        if (closed := self.closed_since) is None:
            return False
        return made_at is None or made_at > closed or timezone.now() > closed + self.grace
