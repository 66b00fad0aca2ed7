import os
import sys

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triselect.settings")

# Celery puts the working folder first on the path, where a user's selection.py would replace ours.
_path = list(sys.path)
app = Celery("triselect")
sys.path[:] = _path
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@signals.setup_logging.connect
def keep_djangos_logging(**kwargs: object) -> None:
    """With no receiver here, Celery would set up logging of its own."""
