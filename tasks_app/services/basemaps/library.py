"""Adding and removing uploaded maps, and finding their files on this machine."""

import html
import shutil
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.html import strip_tags
from django.utils.text import Truncator

from tasks_app.errors import Refusal
from tasks_app.models import Basemap
from tasks_app.services.base import files
from tasks_app.services.basemaps import raster
from tasks_app.services.basemaps.archives import DAMAGE, Archive, open_archive, unreadable
from tasks_app.services.photos import pending, removal

MAX_FILE_BYTES = 2_000_000_000
TOO_LARGE = "A map file holds at most 2 GB. Cut out the area that you need, and upload that."
FOOTPRINT_ZOOM = 13  # Coarser tiles round a corner by metres, and join whole blocks.

_fetching = threading.Lock()


def uploaded() -> QuerySet[Basemap]:
    return Basemap.objects.exclude(file="")


def with_buildings() -> QuerySet[Basemap]:
    return uploaded().filter(kind=Basemap.Kind.VECTOR, max_zoom__gte=FOOTPRINT_ZOOM)


def covering(basemaps: Iterable[Basemap], lat: float, lon: float) -> Basemap | None:
    return next((each for each in basemaps if each.covers(lat, lon)), None)


def add(path: Path, name: str) -> Basemap:
    """Call it outside a transaction, as storing a large file takes a while."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Refusal(TOO_LARGE, "too_large")
    basemap = _described(open_archive(path))
    basemap.name = name
    with path.open("rb") as file:
        basemap.sha256 = files.sha256_of(file)
        if not (earlier := Basemap.objects.filter(sha256=basemap.sha256)):
            with suppress(IntegrityError), pending.storing(basemap.file, file):
                basemap.save()
    return earlier.get()  # The same file sent twice is one map.


@transaction.atomic
def remove(basemaps: QuerySet[Basemap]) -> None:
    if names := [each.file for each in basemaps if each.file]:
        removal.erase_later(names, None, [])
    basemaps.delete()
    transaction.on_commit(_drop_stale_copies)


def archive_of(basemap: Basemap) -> Archive:
    try:
        return open_archive(Path(default_storage.path(basemap.file)))
    except NotImplementedError:
        return open_archive(_local_copy(basemap.file))


def _described(archive: Archive) -> Basemap:
    from tasks_app.services.basemaps import features  # Shapely loads only where it is needed.

    try:
        contents = archive.contents()
        is_raster = raster.type_of(contents.sample) is not None
        if not is_raster:
            features.decode(contents.sample)
    except DAMAGE as error:
        message = "That file is damaged, or its tiles are not MVT, PNG, JPEG, WebP or AVIF."
        raise unreadable(message) from error
    credit = " ".join(html.unescape(strip_tags(contents.attribution[:2000])).split())
    basemap = Basemap(
        kind=Basemap.Kind.RASTER if is_raster else Basemap.Kind.VECTOR,
        is_imagery=is_raster,
        credit=Truncator(credit.replace("\0", "")).chars(300),
        min_zoom=contents.min_zoom,
        max_zoom=contents.max_zoom,
        bounds=contents.bounds,
        size_bytes=archive.path.stat().st_size,
    )
    basemap.file = files.new_name("basemaps", basemap.pk, archive.extension)
    return basemap


def _local_copy(name: str) -> Path:
    """A file in a bucket is fetched once, since each tile takes several small reads."""
    copy = _copies() / Path(name).name
    if copy.exists():
        return copy
    with _fetching:
        if not copy.exists():
            copy.parent.mkdir(exist_ok=True)
            _drop_stale_copies()
            with default_storage.open(name) as stored, NamedTemporaryFile(dir=copy.parent) as draft:
                shutil.copyfileobj(stored, draft)
                draft.flush()
                with suppress(FileExistsError):  # Another process was first.
                    copy.hardlink_to(draft.name)
    return copy


def _drop_stale_copies() -> None:
    wanted = {Path(each.file).name for each in uploaded()}
    for copy in _copies().glob("*.??tiles"):
        if copy.name not in wanted:
            copy.unlink(missing_ok=True)


def _copies() -> Path:
    return Path(settings.DATA_DIR, "basemap-copies")
