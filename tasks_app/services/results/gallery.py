"""What a task's public page shows: its published photos, the picks first, and who took them."""

from dataclasses import dataclass

from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet

from tasks_app.models import Photo
from tasks_app.models.joinable import Licence
from tasks_app.services.results.audiences import Audience


@dataclass(frozen=True)
class Credit:
    """`names` leaves out those who gave none."""

    licence: str
    names: list[str]


def photos_of(audience: Audience) -> QuerySet[Photo]:
    """Picks before the rest. A time series starts with its latest period."""
    shown = audience.photos.filter(is_ready=True, error="")
    not_picked = ExpressionWrapper(Q(rank=None), BooleanField())
    order = not_picked, "-period", "rank", F("taken_at").desc(nulls_last=True)
    fields = ("task", "taken_at", "credited_as", "licence", "width_px", "height_px")
    return shown.order_by(*order, "pk").only(*fields)


def credits_of(audience: Audience) -> list[Credit]:
    pairs = audience.photos.order_by("licence", "credited_as").values_list("licence", "credited_as")
    names: dict[str, list[str]] = {}
    for licence, name in pairs.distinct():
        names.setdefault(licence, []).extend(filter(None, [name]))
    return [Credit(str(Licence(licence).label), names[licence]) for licence in names]
