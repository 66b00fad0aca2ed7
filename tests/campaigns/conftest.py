import pytest

from tasks_app.services.publishing import campaigns
from tests.web import volunteer_in


@pytest.fixture
def campaign(owner):
    return campaigns.create(owner=owner, title="Old town", defaults={"radius_m": 150})


@pytest.fixture
def volunteer(campaign):
    return volunteer_in(campaign, nickname="Volunteer one")
