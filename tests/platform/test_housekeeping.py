import os
import time
from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from tasks_app.models import Campaign, Photo, Task, Upload
from tasks_app.services.base import files
from tasks_app.services.upkeep import housekeeping, orphans
from tests.support.web import make_task, photo_at, run_jobs, upload

DAY = timedelta(days=1)


def stored():
    return {name for folder in default_storage.listdir("")[0] for name in files.walk(folder)}


def make_older(names, days):
    moment = time.time() - days * DAY.total_seconds()
    for name in names:
        os.utime(default_storage.path(name), (moment, moment))


@pytest.fixture
def leftovers(api, task):
    """What crashes can leave, beside a photo and an unfinished upload."""
    upload(api, task, photo_at(0), id="ab" + uuid4().hex[2:])
    run_jobs()
    piece = Upload.objects.create(
        id="ab" + uuid4().hex[2:],
        volunteer=Photo.objects.get().volunteer,
        length=9,
        expires_at=timezone.now() + DAY,
    )
    piece.parts = [default_storage.save(f"uploads/{piece.pk}-0", ContentFile(b"wanted"))]
    piece.save()
    gone = "ab" + uuid4().hex[2:]
    names = [f"originals/ab/{Photo.objects.get().pk.hex}-try.jpeg", f"renditions/ab/{gone}-1.jpg"]
    names += ["originals/ab/.draft-x", f"uploads/{gone}-0", f"cache/{gone}/v1/pairs/0"]
    return {default_storage.save(name, ContentFile(b"left")) for name in names}


def test_an_earlier_versions_features_go(api, task):
    upload(api, task, photo_at(0))
    run_jobs()
    current = stored()
    default_storage.save(f"cache/{task.pk.hex}/v2/features/ab/abc", ContentFile(b"old"))
    make_older(stored(), 2)
    orphans.remove_in(task.pk.hex[:2])
    assert stored() == current
    assert any(name.startswith("cache/") for name in current)


@pytest.mark.parametrize(("days", "removed"), [(0, False), (2, True)])
def test_orphans_go_after_a_day(task, leftovers, days, removed):
    before = stored()
    make_older(before, days)
    for shard in ("ab", task.pk.hex[:2]):
        orphans.remove_in(shard)
    assert stored() == (before - leftovers if removed else before)


def test_photos_that_an_old_dump_does_not_know_are_kept_and_listed(api, task):
    for side in (0, 90, 180):
        upload(api, task, photo_at(side), id="ab" + uuid4().hex[2:])
    forgotten, bare, misnamed = Photo.objects.all()
    originals = stored()
    Photo.objects.filter(pk=forgotten.pk).delete()
    Photo.objects.filter(pk=bare.pk).update(original="")
    Photo.objects.filter(pk=misnamed.pk).update(original=f"originals/ab/{misnamed.pk.hex}-0.jpeg")
    make_older(originals, 400)
    orphans.remove_in("ab")
    assert stored() == originals and len(originals) == 3
    assert set(orphans.unaccounted()) == originals


def test_tidying_expires_uploads(leftovers):
    (piece,) = Upload.objects.get().parts
    Upload.objects.update(expires_at=timezone.now() - DAY)
    housekeeping.tidy()
    run_jobs()
    assert not Upload.objects.exists() and not default_storage.exists(piece)


def test_retention_is_off_until_set_and_takes_only_what_is_long_over(api, owner, settings):
    long_ago = timezone.now() - 40 * DAY
    campaign = Campaign.objects.create(owner=owner, title="Flood")
    cases = {
        "open": {},
        "just closed": {"closed_at": timezone.now()},
        "closed": {"closed_at": long_ago},
        "ended": {"ends_at": long_ago},
        "in a closed campaign": {"campaign": campaign},
        "ended, but still getting photos": {"ends_at": long_ago},
    }
    for title, values in cases.items():
        task = make_task(owner, title=title)
        upload(api, task, photo_at(0))
        Task.objects.filter(pk=task.pk).update(created_at=long_ago, **values)
    Photo.objects.exclude(task=task).update(created_at=long_ago)
    Campaign.objects.update(closed_at=long_ago)
    housekeeping.tidy()
    assert Task.objects.count() == len(cases)

    settings.RETENTION_DAYS = 30
    housekeeping.tidy()
    run_jobs()
    kept = {"open", "just closed", "ended, but still getting photos"}
    assert set(Task.objects.values_list("title", flat=True)) == kept
    assert not Campaign.objects.exists()
    assert len([*files.walk("originals")]) == len(kept)
