from django.core.asgi import get_asgi_application

import triselect.celery  # noqa: F401 - names the settings, and is the app that services wake
from triselect.admission import admit_uploads
from triselect.body_limit import limit_body
from triselect.cut_uploads import keep_cut_uploads

application = keep_cut_uploads(limit_body(admit_uploads(get_asgi_application())))
