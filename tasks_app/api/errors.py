from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.core.exceptions import ValidationError as ModelValidationError
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler

from tasks_app.access import Blocked
from tasks_app.errors import Refusal


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RequestDataTooBig):
        limit_mb = settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20
        error = Refusal(f"A request holds at most {limit_mb:g} MB besides files.", "too_large", 413)
    if isinstance(error, TooManyFieldsSent | TooManyFilesSent):
        error = Refusal("The form has too many fields. Send long lists as JSON.", "too_large", 413)
    if isinstance(error, Blocked):
        error = Refusal(str(error), "blocked", 403)
    if isinstance(error, Refusal):
        return Response({"detail": str(error), "code": error.code}, status=error.status)
    if isinstance(error, ModelValidationError):
        error = ValidationError(as_serializer_error(error))
    return exception_handler(error, context)
