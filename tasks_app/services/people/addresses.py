"""An account's e-mail address: its own alone, and proved where the site can send mail.

An address that waits for its proof is only in the link, so nothing else is ever sent to it.
"""

from datetime import timedelta
from http import HTTPStatus

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.core import signing
from django.db import IntegrityError, transaction

from tasks_app.errors import Refusal

LINK_LIFE = timedelta(days=3)
TAKEN = "Another account has that address."


def is_taken(address: str, user: User) -> bool:
    others = User.objects.exclude(pk=user.pk)
    return bool(address) and others.filter(email__iexact=address).exists()


def save(user: User, address: str) -> None:
    """allauth's own list is replaced too, or an earlier address could still reset the password."""
    address = address.lower()
    if is_taken(address, user):
        raise _taken()
    try:
        with transaction.atomic():
            EmailAddress.objects.filter(user=user).delete()
            if address:  # allauth's constraint settles two accounts that ask at once.
                EmailAddress.objects.create(user=user, email=address, primary=True, verified=True)
            User.objects.filter(pk=user.pk).update(email=address)
    except IntegrityError as error:
        raise _taken() from error
    user.email = address


def key_for(user: User, address: str) -> str:
    return _signer(user).sign_object(address.lower())


def address_in(key: str, user: User) -> str | None:
    """None for another account's key, and once this one's address or password has changed."""
    try:
        return str(_signer(user).unsign_object(key, max_age=LINK_LIFE))
    except signing.BadSignature:
        return None


def _signer(user: User) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"address {user.pk} {user.email} {user.password}")


def _taken() -> Refusal:
    return Refusal(TAKEN, "address_taken", HTTPStatus.CONFLICT)
