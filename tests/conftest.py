import pytest

import triselect.celery  # noqa: F401 - the app that services wake


@pytest.fixture
def owner(db, settings, tmp_path):
    from tests.support.web import make_user

    settings.MEDIA_ROOT = tmp_path / "files"
    return make_user("owner")


@pytest.fixture
def task(owner):
    from tests.support.web import make_task

    return make_task(owner, radius_m=500)


@pytest.fixture
def api(owner):
    """The owner's client."""
    from tests.support.web import client_of

    return client_of(owner)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real server and worker for the whole run; tests make their own users and tasks."""
    from harness.live import serving

    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running


def pytest_configure(config):
    """Fetches the image model before any test, or any server that one starts, can race for it."""
    if not hasattr(config, "workerinput"):
        from selection.visual import model

        model.install()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        uses_fixture = {"db", "transactional_db"} & set(item.fixturenames)
        if uses_fixture or item.get_closest_marker("django_db"):
            item.add_marker("database")
