from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tasks_app.models import Job
from tasks_app.services.base.jobs import health


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """For monitoring: the whole install works, so a photo sent now will be selected from."""
    try:
        return _report(database=True, **health.roles_at_work())
    except DatabaseError:
        return _report(database=False)


@require_safe
@never_cache
def readyz(request: HttpRequest) -> JsonResponse:
    """For a load balancer: this web server can serve, whatever the workers and the broker do."""
    try:
        Job.objects.exists()
    except DatabaseError:
        return _report(database=False)
    try:
        health.check_storage()
    except OSError:
        return _report(database=True, storage=False)
    return _report(database=True, storage=True)


def _report(**parts: bool) -> JsonResponse:
    return JsonResponse({"web": True, **parts}, status=200 if all(parts.values()) else 503)
