import pytest

from tasks_app.services.campaigns import editing
from tests.support.web import client_of, make_user


@pytest.fixture
def campaign(owner):
    return editing.create(owner=owner, title="Flood")


@pytest.fixture
def root(owner):
    """An admin's client."""
    return client_of(make_user("root", is_staff=True, is_superuser=True))
