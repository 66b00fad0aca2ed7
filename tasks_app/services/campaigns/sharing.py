"""A campaign's shared link, which shows outsiders the map and the answers that its owner chose."""

from collections.abc import Collection

from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404

from tasks_app import access
from tasks_app.errors import Refusal
from tasks_app.models import Campaign, Photo
from tasks_app.models.campaign import CampaignShare
from tasks_app.models.photo import IS_PUBLIC
from tasks_app.questions import Question
from tasks_app.services.base import locks
from tasks_app.services.findings import forms


def link_of(campaign: Campaign) -> CampaignShare | None:
    return CampaignShare.objects.filter(campaign=campaign).first()


def share(campaign: Campaign, answers: Collection[str]) -> CampaignShare:
    """A link that is there already stays as it is, whatever a stale page has ticked."""
    with locks.alone_in(campaign):
        defaults = {"answers": _checked(campaign, answers)}
        return CampaignShare.objects.get_or_create(campaign=campaign, defaults=defaults)[0]


def choose_answers(
    campaign: Campaign, show: Collection[str], hide: Collection[str]
) -> CampaignShare:
    """Only the named ones change, so a stale page cannot show again what a teammate hid."""
    with locks.alone_in(campaign):
        link = get_object_or_404(CampaignShare, campaign=campaign)
        link.answers = sorted({*link.answers, *_checked(campaign, show)} - set(hide))
        link.save(update_fields=["answers"])
        return link


def stop_sharing(campaign: Campaign) -> None:
    CampaignShare.objects.filter(campaign=campaign).delete()


def opened(token: str) -> CampaignShare:
    """The link shows the same to everyone, so an owner can check it while signed in."""
    links = CampaignShare.objects.select_related("campaign")
    return get_object_or_404(links, token=token, campaign__deleted_at=None)


def shown_questions(link: CampaignShare, asked: list[Question]) -> list[Question]:
    return [each for each in asked if each.key in link.answers]


def shown_photos(link: CampaignShare) -> QuerySet[Photo]:
    """The picks come first. Serve only their blurred copies."""
    photos = access.photos_in(link.campaign).filter(IS_PUBLIC).exclude(task=None)
    return photos.order_by(F("rank").asc(nulls_last=True), "created_at")


def _checked(campaign: Campaign, keys: Collection[str]) -> list[str]:
    if unknown := set(keys) - {each.key for each in forms.questions_of(campaign)}:
        raise Refusal(f"There is no question “{min(unknown)}”.", "unknown_question")
    return sorted(set(keys))
