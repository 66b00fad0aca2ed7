from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from tasks_app.services.sweep import worker_is_alive


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    alive = worker_is_alive()
    return JsonResponse({"web": True, "worker": alive}, status=200 if alive else 503)
