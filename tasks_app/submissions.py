"""A form that is sent twice, by a double click or a reload, is acted on once."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Concatenate, ParamSpec

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import salted_hmac

from tasks_app.models import Submission

P = ParamSpec("P")
View = Callable[Concatenate[HttpRequest, P], HttpResponse]

HEADER = "X-Submission"  # Set by static/js/shared/forms.js.
ACTED_ON = (HTTPStatus.CREATED, HTTPStatus.FOUND)


def once(view: View[P]) -> View[P]:
    """For a view that redirects, or answers 201, once it has acted."""

    @wraps(view)
    def guarded(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        fingerprint = _fingerprint(request) if request.method == "POST" else None
        if fingerprint is None:
            return view(request, *args, **kwargs)
        # A repeat that races with the first waits here until that one's transaction ends.
        with transaction.atomic():
            submission, is_first = Submission.objects.get_or_create(fingerprint=fingerprint)
            if not is_first:
                return _answer_repeat(request, submission)
            response = view(request, *args, **kwargs)
            if response.status_code in ACTED_ON:
                submission.location = response.get("Location", "")
                submission.save()
            else:
                submission.delete()
            return response

    return guarded


def _fingerprint(request: HttpRequest) -> str | None:
    """Django masks the CSRF token anew for each page, so two copies of a form never match."""
    if HEADER in request.headers:
        sent: object = request.headers[HEADER]
    elif "csrfmiddlewaretoken" in request.POST:
        sent = sorted(request.POST.lists())
    else:
        return None
    text = repr((request.user.pk, request.get_full_path(), sent))
    return salted_hmac("submission", text, algorithm="sha256").hexdigest()


def _answer_repeat(request: HttpRequest, submission: Submission) -> HttpResponse:
    if not submission.location:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    messages.info(request, "That was already sent, so it was not done again.")
    return HttpResponseRedirect(submission.location)
