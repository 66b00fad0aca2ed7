import pytest

from tests.support.web import make_task, volunteer_in
from tests.tasks_app.findings.builders import FORM, set_form


@pytest.fixture
def house(owner, api, campaign):
    """A task that has its campaign's form."""
    assert set_form(api, campaign, FORM).status_code == 200
    campaign.refresh_from_db()
    return make_task(owner, campaign=campaign, radius_m=150)


@pytest.fixture
def volunteer(campaign):
    return volunteer_in(campaign, nickname="First")


@pytest.fixture
def neighbour(campaign):
    return volunteer_in(campaign, nickname="Second")
