"""Read-only keys to one campaign's live layers, and the picture links that they sign."""

from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.crypto import constant_time_compare, salted_hmac

from tasks_app import access
from tasks_app.access import Actor, Role
from tasks_app.errors import Refusal
from tasks_app.models import Campaign, Photo
from tasks_app.models.campaign import LayerKey
from tasks_app.services.base import locks

MAX_KEYS_EACH = 50


def make(campaign: Campaign, user: User, note: str = "", blurs_people: bool = True) -> LayerKey:
    with locks.alone_in(campaign):
        if campaign.layer_keys.filter(user=user).count() >= MAX_KEYS_EACH:
            raise Refusal(f"You have {MAX_KEYS_EACH} keys here. Revoke one first.", "too_many")
        return campaign.layer_keys.create(user=user, note=note, blurs_people=blurs_people)


def managed_by(actor: Actor, campaign: Campaign) -> QuerySet[LayerKey]:
    """Their own; for an owner, everybody's."""
    keys = campaign.layer_keys.select_related("user").order_by("pk")
    return keys if access.role_in(actor, campaign) is Role.OWNER else keys.filter(user=actor.user)


def working(**lookup: object) -> LayerKey | None:
    keys = LayerKey.objects.filter(campaign__deleted_at=None, user__is_active=True, **lookup)
    key = keys.select_related("user", "campaign").first()
    return key if key and access.role_in(Actor(key.user), key.campaign) >= Role.VIEWER else None


def signature(key: LayerKey, photo_id: UUID | str) -> str:
    """It opens one picture, so a table that is passed on does not give the key away."""
    return salted_hmac("layer picture", str(photo_id), key.key, algorithm="sha256").hexdigest()[:32]


def signed_photo(key_id: int, photo_id: UUID, given: str) -> tuple[LayerKey, Photo]:
    key = working(pk=key_id)
    if key is None or not constant_time_compare(given, signature(key, photo_id)):
        raise Http404
    return key, get_object_or_404(access.photos_in(key.campaign), pk=photo_id, is_hidden=False)
