from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tasks_app.accounts import SESSION_KEY
from tasks_app.services import invitations


def invite(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.find(token)
    if invitation is None:
        raise Http404
    if not isinstance(request.user, User):
        request.session[SESSION_KEY] = token
        return redirect("account_signup")
    if request.method == "POST":
        invitations.accept(invitation, request.user)
        return redirect(invitation.campaign or "home")
    return render(request, "account/accept_invitation.html", {"invitation": invitation})
