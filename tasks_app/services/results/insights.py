"""What lies behind a selection: its matches, how coverage grew, and reasons fit for outsiders."""

from datetime import datetime

from django.db.models.functions import Coalesce

from selection.imaging import UnreadablePhoto
from selection.results import USABLE_OUTCOMES, Outcome
from selection.side_names import seen_as
from tasks_app.models import Photo
from tasks_app.services.base import indexes
from tasks_app.services.photos.verdicts import reason_for_volunteer, verdict_of
from tasks_app.services.results import coverage
from tasks_app.services.results.audiences import Audience


def match_edges(audience: Audience) -> list[tuple[str, str, float, bool]]:
    """Two photos' ids, the strength of their match, and whether they are the same view."""
    photos = indexes.engine_photos(audience.photos.filter(is_ready=True, is_hidden=False))
    return indexes.index_of(audience.task.pk).edges(photos)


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


def times_covered(audience: Audience) -> list[datetime]:
    """When each covered side got its first verified photo, the earliest first."""
    usable = coverage.showing_a_side(audience.photos).filter(unverified=False)
    shots = usable.values_list(
        "band", "sector", "other_sectors", Coalesce("taken_at", "created_at")
    )
    not_needed, firsts = audience.task.spec().not_needed, dict[tuple[int, int | None], datetime]()
    for band, main, others, at in sorted(shots, key=lambda shot: shot[-1]):
        for sector in {main, *others}.difference(not_needed):
            firsts.setdefault((band, sector), at)
    return [at.astimezone(audience.task.zone) for at in firsts.values()]


def coverage_by_period(audience: Audience) -> dict[str, coverage.Coverage]:
    """Outsiders learn only of the periods of approved photos, and see the team's sides in those."""
    named = audience.photos.filter(outcome__in=USABLE_OUTCOMES).exclude(period="")
    return coverage.of_periods(audience.task, named.values_list("period", flat=True).distinct())


def public_reason(photo: Photo, audience: Audience) -> str:
    """Built from the photo's own values, as a run's reason may name an unapproved file."""
    spec = audience.task.spec()
    if photo.outcome == Outcome.SELECTED and photo.is_pinned:
        return "Pinned by the requester"
    if photo.outcome == Outcome.SELECTED and photo.sector is not None:
        sectors = (photo.sector, *photo.other_sectors)
        return f"Selected for its view {seen_as(sectors, photo.band, spec)}"
    if photo.outcome == Outcome.LOW_QUALITY:
        return "Blurred or unclear"
    return reason_for_volunteer(photo, verdict_of(photo, spec))
