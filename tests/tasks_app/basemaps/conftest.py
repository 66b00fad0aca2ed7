import pytest
from django.core.cache import cache

from tests.support.basemaps import add_town
from tests.support.web import client_of, make_user


@pytest.fixture(autouse=True)
def own_caches(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    cache.clear()


@pytest.fixture
def town(owner, tmp_path):
    return add_town(tmp_path)


@pytest.fixture
def admin(owner):
    return client_of(make_user("admin", is_staff=True, is_superuser=True))
