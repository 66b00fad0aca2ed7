from django.conf import settings
from django.db import Error as DatabaseError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tasks_app.models import Job
from tasks_app.services.base.jobs import health
from tasks_app.services.upkeep.metrics import exposition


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


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    """For Prometheus, which sends METRICS_TOKEN as a bearer token. With none set, it is off."""
    if not settings.METRICS_TOKEN:
        raise Http404
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token, settings.METRICS_TOKEN):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(exposition(), content_type="text/plain; version=0.0.4; charset=utf-8")


def _report(**parts: bool) -> JsonResponse:
    return JsonResponse({"web": True, **parts}, status=200 if all(parts.values()) else 503)
