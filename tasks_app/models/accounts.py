from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone

from tasks_app.models.campaign import Campaign, Membership
from tasks_app.models.joinable import new_token

INVITATION_LIFE = timedelta(days=14)


def invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFE


class Invitation(models.Model):
    """A link that works once: it opens sign-up, and may bring a place in a campaign's team."""

    token = models.CharField(max_length=40, unique=True, default=new_token, editable=False)
    note = models.CharField(max_length=200, blank=True, help_text="Whom it is for.")
    makes_admin = models.BooleanField(default=False)
    opens_signup = models.BooleanField(default=True, help_text="Else it needs an account.")
    campaign = models.ForeignKey(
        Campaign, models.CASCADE, null=True, blank=True, related_name="invitations"
    )
    role = models.CharField(max_length=10, choices=Membership.Role, default=Membership.Role.VIEWER)
    expires_at = models.DateTimeField(default=invitation_expiry)

    def __str__(self) -> str:
        return self.note or f"Invitation {self.pk}"

    @property
    def path(self) -> str:
        return f"/invite/{self.token}/"


class SiteSettings(models.Model):
    """What an admin can change while the site runs. There is at most one row."""

    open_signup = models.BooleanField(
        "anyone may sign up", default=False, help_text="Otherwise sign-up needs an invitation."
    )
    owners_invite = models.BooleanField(
        "campaign owners may invite people who have no account",
        default=True,
        help_text="Otherwise only an admin's invitation makes an account.",
    )

    class Meta:
        verbose_name_plural = "site settings"

    def __str__(self) -> str:
        return "Site settings"
