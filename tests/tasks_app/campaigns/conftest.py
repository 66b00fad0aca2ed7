from datetime import timedelta

import pytest
from django.utils import timezone

from tasks_app.services.campaigns import editing
from tests.support.web import volunteer_in


@pytest.fixture
def campaign(owner):
    return editing.create(owner=owner, title="Old town", defaults={"radius_m": 150})


@pytest.fixture
def midweek(monkeypatch):
    """Moves the clock on to a Wednesday, so that no test meets the turn of a week."""
    now = timezone.now
    ahead = timedelta(days=(2 - now().weekday()) % 7)
    monkeypatch.setattr(timezone, "now", lambda: now() + ahead)


@pytest.fixture
def volunteer(campaign):
    return volunteer_in(campaign, nickname="Volunteer one")
