"""Gives photos the values of their sidecars and of a track. The files themselves are not kept."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from copy import copy
from dataclasses import dataclass
from typing import IO, Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from selection.metadata import refusals
from selection.metadata.refusals import UnreadableSidecar
from selection.metadata.sidecars import SidecarNames, is_sidecar, read_sidecar
from selection.metadata.tracks import Track, is_track
from selection.records import Source
from tasks_app.access import Scope
from tasks_app.errors import Refusal
from tasks_app.models import Photo
from tasks_app.services.base import locks
from tasks_app.services.photos import intake, records

Values = dict[str, Any]


@dataclass(frozen=True)
class Report:
    """`unused` gives the cause for each file that was meant for a photo and reached none."""

    photos: list[Photo]
    unused: dict[str, str]


def receive(
    scope: Scope,
    own: QuerySet[Photo],
    files: Mapping[str, IO[bytes]],
    sent_with: Collection[UUID] | None = None,
    *,
    only_if_near: bool = False,
) -> Report:
    """`files` go by path. They are for the photos `sent_with` them, or else for any of `own`."""
    sidecars, tracks, unused = _read(files)
    photos = own if sent_with is None else own.filter(pk__in=sent_with)
    photos = photos.select_related("task", "campaign", "volunteer")
    changed: dict[UUID, Photo] = {}

    def save(given: list[Photo]) -> None:
        far_away = _far_away(given) if only_if_near else {}
        for photo, cause in far_away.items():
            unused[_("The position of %(name)s") % {"name": photo.file}] = cause
        kept = [photo for photo in given if photo not in far_away]
        records.remerge(kept, also_save=["from_sidecars"])
        changed.update({photo.pk: photo for photo in kept})

    with locks.alone_in(scope):
        pairs = _pair(sidecars, photos, unused, any_folder=sent_with is None)
        described = list(photos.filter(pk__in=pairs))
        for photo in described:
            for name in pairs[photo.pk]:
                earlier = photo.from_sidecars.get(Source.SIDECAR, {})
                photo.from_sidecars[Source.SIDECAR] = earlier | sidecars[name]
        save(described)
        # After the sidecars, as one of them may give the time by which a photo is placed.
        for name, track in tracks.items():
            if placed := _place(track, photos):
                save(placed)
            else:
                unused[name] = _(refusals.TRACK_MISSES)
    return Report(list(changed.values()), unused)


def _read(
    files: Mapping[str, IO[bytes]],
) -> tuple[dict[str, Values], dict[str, Track], dict[str, str]]:
    """JSON with no values, such as Takeout's note on an album, is passed over."""
    sidecars, tracks, unused = {}, {}, {}
    for name, file in files.items():
        try:
            if is_track(name):
                tracks[name] = Track(file)
            elif not is_sidecar(name):
                unused[name] = _("This is no sidecar or track. Send an XMP, JSON or GPX file")
            elif values := read_sidecar(file, name):
                sidecars[name] = values
        except UnreadableSidecar as error:
            unused[name] = _(str(error))
    return sidecars, tracks, unused


def _pair(
    sidecars: Collection[str], photos: QuerySet[Photo], unused: dict[str, str], *, any_folder: bool
) -> dict[UUID, list[str]]:
    """Each photo's sidecars. Adds to `unused` those that name no photo, or several."""
    names = SidecarNames(sidecars)
    pairs: dict[UUID, list[str]] = {}
    claims: dict[str, list[str]] = defaultdict(list)
    for photo_id, path in photos.values_list("pk", "file") if sidecars else ():
        bare = path.rpartition("/")[2]
        pairs[photo_id] = names.of(path) or (names.of(bare) if any_folder else [])
        for name in pairs[photo_id]:
            claims[name].append(bare)
    for name in sidecars:
        if not claims[name]:
            unused[name] = _("None of your photos here has its name")
        elif len(set(claims[name])) < len(claims[name]):
            unused[name] = _("Several photos have its name. Choose it together with its own")
    kept = {key: [name for name in found if name not in unused] for key, found in pairs.items()}
    return {key: found for key, found in kept.items() if found}


def _place(track: Track, photos: QuerySet[Photo]) -> list[Photo]:
    """A photo that a track placed before is placed again, as its clock may have been corrected."""
    placed = []
    for photo in photos.filter(Q(lat=None) | Q(sources__lat=Source.TRACK)):
        if values := track.values_for(photo.record()):
            photo.from_sidecars[Source.TRACK] = values
            placed.append(photo)
    return placed


def _far_away(photos: list[Photo]) -> dict[Photo, str]:
    """Those that their new values would put far away, perhaps at the volunteer's home."""
    causes = {}
    for photo in photos:
        trial = copy(photo)
        records.merge_into(trial)
        try:
            if not photo.by_team and (trial.lat, trial.lon) != (photo.lat, photo.lon):
                intake.refuse_if_far_away(trial)
        except Refusal as refusal:
            causes[photo] = str(refusal)
    return causes
