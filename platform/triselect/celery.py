import os

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triselect.settings")

app = Celery("triselect")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@signals.setup_logging.connect
def keep_djangos_logging(**kwargs: object) -> None:
    """With no receiver here, Celery would set up logging of its own."""
