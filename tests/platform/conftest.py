"""Servers and installs, shared by these tests and the soak tests."""

from contextlib import ExitStack

import pytest

from harness import installs, servers


@pytest.fixture(scope="module")
def postgresql():
    with servers.running(servers.PostgreSQL) as server:
        yield server


@pytest.fixture(scope="module")
def redis():
    with servers.running(servers.Redis) as server:
        yield server


@pytest.fixture(scope="module")
def s3():
    with servers.running(servers.SeaweedFS) as server:
        yield server


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("embedded")
    with installs.embedded(folder, **installs.traps_in(folder)) as site:
        yield site


@pytest.fixture(scope="module")
def deployed(tmp_path_factory, postgresql, redis, s3):
    folder = tmp_path_factory.mktemp("deployed")
    env = installs.traps_in(folder) | s3.environment()
    with installs.deployed(folder, postgresql, redis, **env) as site:
        yield site


@pytest.fixture(params=["embedded", "deployed"])
def site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["embedded", "deployed"])
def site_and_disk(request, tmp_path):
    """An install whose data folder is a small disk of its own."""
    with ExitStack() as stack:
        disk = stack.enter_context(installs.small_disk(tmp_path))
        if request.param == "embedded":
            site = installs.embedded(tmp_path, program=disk.program)
        else:
            redis = stack.enter_context(servers.running(servers.Redis))
            postgresql = request.getfixturevalue("postgresql")
            site = installs.deployed(tmp_path, postgresql, redis, 1, disk.program)
        yield stack.enter_context(site), disk
