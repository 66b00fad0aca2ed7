from tests.operations.fixtures import *  # noqa: F403
