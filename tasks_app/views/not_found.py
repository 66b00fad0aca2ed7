from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.defaults import page_not_found


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "Not found."}, status=404)
    named = request.resolver_match.kwargs if request.resolver_match else {}
    for noun in ("task", "campaign"):
        if f"{noun}_id" in named and request.user.is_authenticated:
            return render(request, "tasks/unavailable.html", {"noun": noun}, status=404)
    return page_not_found(request, exception)
