from django.core.asgi import get_asgi_application

import triselect.celery  # noqa: F401 - names the settings, and is the app that services wake
from triselect.body_limit import limit_body

application = limit_body(get_asgi_application())
