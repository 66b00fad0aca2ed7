"""What lies behind a selection: its matches, how coverage grew, and reasons fit for outsiders."""

from math import ceil
from typing import Any

from django.db.models import Min
from django.db.models.functions import Coalesce

from selection.imaging import UnreadablePhoto
from selection.results import USABLE_OUTCOMES, Outcome
from selection.side_names import side_name
from tasks_app.models import Photo
from tasks_app.services.base import indexes
from tasks_app.services.photos.verdicts import reason_for_volunteer, verdict_of
from tasks_app.services.results import coverage
from tasks_app.services.results.audiences import Audience

EDGES_DRAWN = 4000  # More than this is a solid blot on any screen.


def match_graph(audience: Audience) -> dict[str, Any]:
    """A large graph is thinned evenly; `total` counts all its edges."""
    photos = indexes.engine_photos(audience.photos.filter(is_ready=True, is_hidden=False))
    edges = indexes.index_of(audience.task.pk).edges(photos)
    kept = edges[:: ceil(len(edges) / EDGES_DRAWN) or 1]
    return {
        "total": len(edges),
        "edges": [
            {"a": a, "b": b, "strength": round(strength, 3), "same_view": same_view}
            for a, b, strength, same_view in kept
        ],
    }


def matched_points(audience: Audience, photo: Photo, other: Photo) -> list[list[float]]:
    both = audience.photos.filter(pk__in=[photo.pk, other.pk], is_ready=True, error="")
    by_id = {each.id: each for each in indexes.engine_photos(both)}
    if len(by_id) < 2:
        return []
    index = indexes.index_of(audience.task.pk)
    try:
        points = index.correspondences(by_id[str(photo.pk)], by_id[str(other.pk)])
    except UnreadablePhoto:
        return []
    return [[round(value, 4) for value in point] for point in points.tolist()]


def coverage_history(audience: Audience) -> dict[str, Any]:
    """When each side was first covered, and in a time series each period's own coverage."""
    usable = coverage.showing_a_side(audience.photos).filter(unverified=False)
    sides = usable.values("band", "sector").annotate(first=Min(Coalesce("taken_at", "created_at")))
    firsts = sides.order_by("first").values_list("first", flat=True)
    # Outsiders learn only of the periods of approved photos, and see the team's sides for those.
    named = audience.photos.filter(outcome__in=USABLE_OUTCOMES).exclude(period="")
    periods = coverage.of_periods(audience.task, named.values_list("period", flat=True).distinct())
    return {
        "covered": [
            {"at": at.astimezone(audience.task.zone), "sides": count}
            for count, at in enumerate(firsts, 1)
        ],
        "periods": [
            {"period": period, "summary": found.headline, **found.shading()}
            for period, found in periods.items()
        ],
    }


def public_reason(photo: Photo, audience: Audience) -> str:
    """Built from the photo's own values, as a run's reason may name an unapproved file."""
    spec = audience.task.spec()
    if photo.outcome == Outcome.SELECTED and photo.is_pinned:
        return "Pinned by the requester"
    if photo.outcome == Outcome.SELECTED and photo.sector is not None:
        return f"Selected for its view from the {side_name(photo.sector, photo.band, spec)}"
    if photo.outcome == Outcome.LOW_QUALITY:
        return "Blurred or unclear"
    return reason_for_volunteer(photo, verdict_of(photo, spec))
