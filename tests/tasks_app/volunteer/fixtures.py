"""What the volunteer's browser tests share. A test module imports the fixtures that it uses."""

from uuid import uuid4

import pytest

from harness.chromium import launch
from harness.emulation import Phone, camera_flags
from harness.photo_files import textured_image
from harness.wire import wire_to

__all__ = ["browser", "feed", "phone", "requester", "wire"]


@pytest.fixture(scope="module")
def feed(tmp_path_factory):
    path = tmp_path_factory.mktemp("camera") / "feed.mjpeg"
    textured_image().save(path, "jpeg")
    return path


@pytest.fixture(scope="module")
def browser(playwright, feed):
    """It has a camera, and reaches this machine as `plain.test`, which is no secure context."""
    return launch(playwright, *camera_flags(feed), "--host-resolver-rules=MAP plain.test 127.0.0.1")


@pytest.fixture(scope="module")
def requester(server):
    return server.new_user(f"requester-{uuid4().hex[:8]}")


@pytest.fixture
def phone(new_page, feed):
    return Phone(new_page, feed)


@pytest.fixture
def wire(server):
    with wire_to(server.url) as running:
        yield running
