from typing import cast

from allauth.account.adapter import get_adapter
from allauth.decorators import rate_limit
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

from tasks_app.access import Actor
from tasks_app.accounts import SESSION_KEY, change_address
from tasks_app.errors import Refusal
from tasks_app.services.flows import leaving
from tasks_app.services.people import accounts, addresses, invitations
from tasks_app.services.photos import removal
from tasks_app.submissions import once


class AccountForm(forms.Form):
    """One of the Account page's forms. It is bound only when its own button was pressed."""

    action: str

    def __init__(self, request: HttpRequest, **initial: str) -> None:
        is_sent = request.POST.get("action") == self.action
        super().__init__(request.POST if is_sent else None, initial=initial)
        self.user = cast(User, request.user)


class EmailForm(AccountForm):
    action = "email"
    email = forms.EmailField(label="E-mail address", required=False, max_length=254)

    def clean_email(self) -> str:
        address: str = self.cleaned_data["email"].lower()
        if addresses.is_taken(address, self.user):
            raise ValidationError(addresses.TAKEN)
        return address


class DeleteCampaignForm(AccountForm):
    action = "delete_campaign"
    campaign = forms.UUIDField()
    title = forms.CharField()

    def clean(self) -> None:
        found = leaving.owned_alone(self.user).filter(pk=self.cleaned_data.get("campaign", 0))
        self.named = found.first()
        if self.named is None:
            raise ValidationError("That campaign is no longer yours alone, so it was kept.")
        if self.cleaned_data.get("title", "").split() != self.named.title.split():
            raise ValidationError(f"That is not the name of “{self.named}”, so it was kept.")


class DeleteAccountForm(AccountForm):
    action = "delete"
    with_team_photos = forms.BooleanField(label="Delete those too", required=False)
    password = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def clean_password(self) -> None:
        # After too many guesses, allauth raises an error of its own.
        if not get_adapter().reauthenticate(self.user, self.cleaned_data["password"]):
            raise ValidationError("That is not your password.")


@once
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
@rate_limit(action="manage_email")  # type: ignore[untyped-decorator]
@once
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    email = EmailForm(request, email=user.email)
    delete_campaign, delete = DeleteCampaignForm(request), DeleteAccountForm(request)
    try:
        if email.is_valid():
            change_address(request, user, email.cleaned_data["email"])
            return redirect("account")
        if delete_campaign.is_valid() and delete_campaign.named:
            removal.remove_campaign(delete_campaign.named)
            messages.success(request, f"“{delete_campaign.named}” is deleted.")
            return redirect("account")
        if delete.is_valid():
            leaving.delete(Actor(user), with_team_photos=delete.cleaned_data["with_team_photos"])
            logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("home")
    except Refusal as refusal:
        (email if email.is_bound else delete).add_error(None, str(refusal))
    wants_token = request.POST.get("action") == "token"
    context = {
        "email_form": email,
        "delete_campaign_form": delete_campaign,
        "delete_form": delete,
        "leaving": leaving.consequences(user),
        "token": accounts.new_api_token(user) if wants_token else None,
    }
    return render(request, "account/overview.html", context)


@never_cache
@login_required
@once
def confirm_address(request: HttpRequest) -> HttpResponse:
    """It takes both the link and the account, so a mistyped address gains its reader nothing."""
    user = cast(User, request.user)
    address = addresses.address_in(request.GET.get("key", ""), user)
    problem = None if address else "This link is used up, too old, or for another account."
    if address and request.method == "POST":
        try:
            addresses.save(user, address)
        except Refusal as refusal:
            problem = str(refusal)
        else:
            messages.success(request, f"Your address is now {address}.")
            return redirect("account")
    context = {"address": address, "problem": problem}
    return render(request, "account/confirm_address.html", context)
