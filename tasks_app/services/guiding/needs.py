"""Which sides of a task still need a photo, and who is already seeing to them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from selection import sectors
from selection.prefilter import judge
from selection.records import PhotoRecord
from selection.results import Outcome
from selection.sectors import SectorState
from selection.task import TaskSpec
from tasks_app.models import Photo, SectorClaim, SectorReport, Task, Volunteer
from tasks_app.services.results.coverage import Coverage, of_tasks

# A photo that is still unjudged after this long is not counted on.
PHOTO_ON_ITS_WAY = timedelta(minutes=10)
NEWEST_PHOTOS_COUNTED = 200
GIVEN_UP_AFTER = 3
_WANTING = (SectorState.MISSING, SectorState.WEAK)


@dataclass
class Needs:
    """One task as one volunteer finds it. The sets and counters hold sector numbers."""

    task: Task
    coverage: Coverage
    wanted: set[int]
    going: dict[int, set[UUID | None]] = field(default_factory=lambda: defaultdict(set))  # Others.
    others_barred: Counter[int] = field(default_factory=Counter)
    barred: set[int] = field(default_factory=set)  # They said that they cannot get there.
    coming: set[int] = field(default_factory=set)  # Someone's photo is being checked.
    just_taken: set[int] = field(default_factory=set)  # Their own photo is being checked.
    tried: set[int] = field(default_factory=set)  # Their own photo left it weak, or is in review.

    @property
    def spec(self) -> TaskSpec:
        return self.coverage.spec

    @property
    def open_to_them(self) -> set[int]:
        return self.wanted - self.barred - self.just_taken - self.given_up

    @property
    def given_up(self) -> set[int]:
        """Walls that several people could not get to, such as those behind a locked gate."""
        if self.spec.shape is None or self.spec.station:
            return set()
        return {sector for sector, count in self.others_barred.items() if count >= GIVEN_UP_AFTER}


def hand_band(spec: TaskSpec) -> int:
    """The ring that a photo from a hand-held phone counts for."""
    return sectors.place(PhotoRecord(), spec).band


def needs_of(tasks: Sequence[Task], volunteer: Volunteer) -> list[Needs]:
    covered = of_tasks(tasks)
    by_task = {
        task.pk: Needs(task, covered[task.pk], _wanted_sectors(covered[task.pk])) for task in tasks
    }
    ids, now = [pk for pk, needs in by_task.items() if needs.wanted], timezone.now()
    claims = SectorClaim.objects.filter(task__in=ids, expires_at__gt=now)
    claims = claims.exclude(volunteer=volunteer)
    for task_id, sector, who in claims.values_list("task", "sector", "volunteer"):
        by_task[task_id].going[sector].add(who)
    for task_id, sector, sender in _photos_on_their_way(by_task, ids):
        by_task[task_id].coming.add(sector)
        if sender == volunteer.pk:
            by_task[task_id].just_taken.add(sector)
        else:
            by_task[task_id].going[sector].add(sender)
    for report in SectorReport.objects.filter(task__in=ids):
        needs = by_task[report.task_id]
        sector = report.side(needs.spec)
        if report.volunteer_id == volunteer.pk:
            needs.barred.add(sector)
        else:
            needs.others_barred[sector] += 1
    own = volunteer.photos.filter(task__in=ids, unverified=True, faces_target=True, is_hidden=False)
    for task_id, tried, period in own.values_list("task", "sector", "period").distinct():
        if tried is not None and by_task[task_id].coverage.period in (None, period):
            by_task[task_id].tried.add(tried)
    return list(by_task.values())


def _wanted_sectors(covered: Coverage) -> set[int]:
    ring = covered.rings[hand_band(covered.spec)]
    return {sector for sector, state in enumerate(ring) if state in _WANTING}


def _photos_on_their_way(
    by_task: dict[UUID, Needs], ids: list[UUID]
) -> list[tuple[UUID, int, UUID | None]]:
    """Task, sector and sender of the photos that no run has seen, so that people can move on."""
    recent = Photo.objects.filter(
        task__in=ids, outcome=Outcome.PENDING, created_at__gt=timezone.now() - PHOTO_ON_ITS_WAY
    )
    found = []
    newest = recent.defer("from_file", "from_browser", "typed").order_by("-created_at")
    for photo in newest[:NEWEST_PHOTOS_COUNTED]:
        assert photo.task_id is not None
        record, spec = photo.record(), by_task[photo.task_id].spec
        spot = sectors.place(record, spec)
        counts = spot.band == hand_band(spec) and not spot.points_away
        if counts and not judge(record, spec).failed:
            found += [(photo.task_id, sector, photo.volunteer_id) for sector in spot.sectors]
    return found
