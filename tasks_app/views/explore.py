from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tasks_app.services.guiding.targets import wanting_photos
from tasks_app.views.volunteer import joined_scopes

MOST_DOTS = 10_000


@require_safe
def explore(request: HttpRequest) -> HttpResponse:
    """The map gets only the places. The list asks for the tasks near whichever is tapped."""
    places = wanting_photos().values_list("lat", "lon")[:MOST_DOTS]
    context = {
        "places": [[round(lat, 5), round(lon, 5)] for lat, lon in places],
        "joined": joined_scopes(request),
    }
    return render(request, "volunteer/explore.html", context)
