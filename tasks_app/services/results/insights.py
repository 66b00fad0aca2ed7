"""What lies behind a selection: its matches, how coverage grew, and reasons fit for outsiders."""

from collections import defaultdict
from dataclasses import asdict
from datetime import datetime
from math import ceil
from typing import Any

from django.db.models import Min
from django.db.models.functions import Coalesce

from selection import sectors
from selection.imaging import UnreadablePhoto
from selection.photos import Decision
from selection.results import USABLE_OUTCOMES, Outcome
from tasks_app.models import Photo
from tasks_app.services.photos.verdicts import reason_for_volunteer, verdict_of
from tasks_app.services.results.audiences import Audience
from tasks_app.services.results.coverage import Coverage, pick_kinds
from tasks_app.services.runs import indexes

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
    spec, zone = audience.task.spec(), audience.task.zone
    usable = audience.photos.filter(outcome__in=USABLE_OUTCOMES, faces_target=True)
    groups = usable.values_list("period", "band", "sector", "unverified").annotate(
        first=Min(Coalesce("taken_at", "created_at"))
    )
    firsts: dict[tuple[int, int], datetime] = {}
    by_period = defaultdict(list)
    for period, band, sector, unverified, first in groups.order_by("first"):
        if period:
            by_period[period].append((sectors.Placement(sector, band), not unverified))
        if sector is not None and not unverified:
            firsts.setdefault((band, sector), first.astimezone(zone))
    periods, kinds = [], pick_kinds(audience.photos)
    for period, placed in sorted(by_period.items()):
        sides = [asdict(each) for each in sectors.coverage(placed, spec)]
        found = Coverage(spec, sides, pick_kinds=kinds[audience.task.pk, period])
        periods.append(
            {
                "period": period,
                "summary": found.headline,
                "sideless": found.is_sideless,
                "states": [each["state"] for each in sides],
            }
        )
    covered = [{"at": at, "sides": count} for count, at in enumerate(firsts.values(), 1)]
    return {"covered": covered, "periods": periods}


def public_reason(photo: Photo, audience: Audience) -> str:
    """Built from the photo's own values, as a run's reason may name an unapproved file."""
    spec = audience.task.spec()
    if photo.outcome == Outcome.SELECTED and photo.decision == Decision.PIN:
        return "Pinned by the requester"
    if photo.outcome == Outcome.SELECTED and photo.sector is not None:
        side = sectors.compass_point(sectors.sector_bearing_deg(photo.sector, spec))
        return f"Selected for its view from the {side}"
    if photo.outcome == Outcome.LOW_QUALITY:
        return "Blurred or unclear"
    return reason_for_volunteer(photo, verdict_of(photo, spec))
