"""The report by mail: once a day, to each teammate who asks for it."""

from datetime import datetime, timedelta
from functools import cache
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation

from selection.wording import clock
from tasks_app import access
from tasks_app.access import Actor, Role
from tasks_app.errors import Refusal
from tasks_app.models import Campaign
from tasks_app.models.campaign import DailyReport
from tasks_app.services.base import locks, mail
from tasks_app.services.campaigns import breakdowns, news
from tasks_app.services.campaigns.board import Board

MAX_ITEMS = 50


def hour_of(campaign: Campaign, user: User) -> int | None:
    return campaign.daily_reports.filter(user=user).values_list("hour", flat=True).first()


def set_hour(campaign: Campaign, user: User, hour: int | None) -> None:
    """None stops the mail."""
    if hour is not None and not user.email:
        raise Refusal("Give your e-mail address on the Account page first.", "no_address")
    with locks.alone_in(campaign):
        campaign.daily_reports.update_or_create(user=user, defaults={"hour": hour})


def post_due() -> None:
    """A closed campaign has no more news, so it sends none."""
    wishes = DailyReport.objects.filter(
        hour__isnull=False,
        campaign__deleted_at=None,
        campaign__closed_at=None,
        user__is_active=True,
    )
    now, zone_of, board_of = timezone.now(), cache(news.zone_of), cache(Board)
    for wish in wishes.exclude(user__email="").select_related("campaign", "user"):
        local = now.astimezone(zone_of(wish.campaign))
        is_sent = wish.sent_at and wish.sent_at.astimezone(local.tzinfo).date() >= local.date()
        if is_sent or local.hour < (wish.hour or 0):
            continue
        since = (wish.sent_at or now - timedelta(days=1)).astimezone(local.tzinfo)
        if access.role_in(Actor(wish.user), wish.campaign) < Role.VIEWER:
            wish.delete()
            continue
        subject, body = _message(board_of(wish.campaign), since)
        with transaction.atomic():
            # If two schedulers run, only the one whose update succeeds sends the mail.
            if DailyReport.objects.filter(pk=wish.pk, sent_at=wish.sent_at).update(sent_at=now):
                mail.post([wish.user.email], subject, body)


@translation.override("en")
def _message(board: Board, since: datetime) -> tuple[str, str]:
    campaign, found = board.campaign, news.since(board.campaign, since)
    report = reverse("campaign-report", args=[campaign.pk])
    context = {
        "campaign": campaign,
        "totals": board.totals,
        "urgent": sum(bool(row.task.is_urgent) for row in board.rows),
        "proposals": len(board.proposals),
        "breakdowns": list(map(board.breakdown, breakdowns.totalled(board.questions))),
        "since": clock(since),
        "news": found,
        "items": found.items[:MAX_ITEMS],
        "more": max(len(found.items) - MAX_ITEMS, 0),
        "report_url": f"{settings.SITE_URL}{report}?{urlencode({'since': since.isoformat()})}",
        "stop_url": settings.SITE_URL + reverse("campaign-share", args=[campaign.pk]),
    }
    subject = " ".join(f"Daily report: {campaign.title}".split())
    return subject, render_to_string("report/daily.txt", context)
