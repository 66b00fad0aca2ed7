"""The product's settings, with a scratch data folder and no broker to reach."""

import atexit
import os
import shutil
import tempfile

_data = tempfile.mkdtemp(prefix="triselect-test-")
atexit.register(shutil.rmtree, _data, ignore_errors=True)
os.environ["TRISELECT_DATA"] = _data
# DATABASE_URL alone is the runner's to choose.
for _name in ("S3_BUCKET", "REDIS_URL", "SITE_URL", "EMAIL_URL"):
    os.environ.pop(_name, None)
os.environ["TILE_URL"] = "http://127.0.0.1:9/{z}/{x}/{y}.png"

from triselect.settings import *  # noqa: E402, F403

CELERY_BROKER_URL = CELERY_BROKER_TRANSPORT = "memory"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Otherwise each test's client scans every static file.
