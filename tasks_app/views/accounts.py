from allauth.account.adapter import get_adapter
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from tasks_app.accounts import SESSION_KEY
from tasks_app.errors import Refusal
from tasks_app.identity import actor_of
from tasks_app.services.people import accounts, invitations


class EmailForm(forms.Form):
    email = forms.EmailField(label="E-mail address", required=False, max_length=254)


def invite(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.find(token)
    if invitation is None:
        raise Http404
    if not isinstance(request.user, User):
        request.session[SESSION_KEY] = token
        if invitations.allows_signup(invitation):
            return redirect("account_signup")
        return redirect_to_login(request.path)
    if request.method == "POST":
        invitations.accept(invitation, request.user)
        return redirect(invitation.campaign or "home")
    return render(request, "account/accept_invitation.html", {"invitation": invitation})


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    actor, action = actor_of(request), request.POST.get("action")
    assert actor.user is not None
    email = EmailForm(
        request.POST if action == "email" else None, initial={"email": actor.user.email}
    )
    context: dict[str, object] = {"email_form": email}
    if email.is_valid():
        accounts.set_email(actor.user, email.cleaned_data["email"])
        messages.success(request, "Saved.")
        return redirect("account")
    if action == "token":
        context["token"] = accounts.new_api_token(actor.user)
    elif action == "delete":
        try:
            if not get_adapter().reauthenticate(actor.user, request.POST.get("password", "")):
                raise ValidationError("That is not your password.")
            accounts.delete(actor)
        except ValidationError as problem:  # Also allauth's, after too many guesses.
            context["problem"] = " ".join(problem.messages)
        except Refusal as refusal:
            context["problem"] = str(refusal)
        else:
            logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("home")
    return render(request, "account/overview.html", context)
