"""Works out who sent a request."""

from django.contrib.auth.models import User
from django.http import HttpRequest

from tasks_app.access import Actor
from tasks_app.models import Volunteer
from tasks_app.services.people.volunteers import volunteer_with_key

VOLUNTEER_COOKIE = "volunteer"
VOLUNTEER_SCHEME = "Volunteer"


def header_key(request: HttpRequest) -> str:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    return key if scheme == VOLUNTEER_SCHEME else ""


def keyed_volunteer(request: HttpRequest) -> Volunteer | None:
    key = header_key(request) or request.COOKIES.get(VOLUNTEER_COOKIE)
    return volunteer_with_key(key) if key else None


def actor_of(request: HttpRequest) -> Actor:
    """A signed-in user never sends as the browser's volunteer, whose cookie outlasts sign-out."""
    if isinstance(request.user, User):
        own = Volunteer.objects.filter(user=request.user).first()
        return Actor(request.user, own, keyed_volunteer(request))
    authenticated = getattr(request, "auth", None)
    volunteer = authenticated if isinstance(authenticated, Volunteer) else keyed_volunteer(request)
    return Actor(None, volunteer)
