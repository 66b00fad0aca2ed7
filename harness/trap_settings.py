"""The product's settings, for workers that also load the traps."""

from triselect.settings import *  # noqa: F403

CELERY_IMPORTS = [*CELERY_IMPORTS, "harness.traps"]  # noqa: F405
