"""Which sides of a task still need a photo, and who is already seeing to them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from uuid import UUID
from zlib import crc32

from django.utils import timezone

from selection import sectors
from selection.geo import Point, bearing_and_distance
from selection.prefilter import judge
from selection.records import PhotoRecord
from selection.results import Outcome
from selection.sectors import SectorState
from selection.sides import Sides, sides_of
from selection.structure import Gap
from selection.task import Purpose, TaskSpec
from tasks_app.models import Photo, SectorClaim, SectorReport, Task, Volunteer
from tasks_app.models.guidance import FIRST_GAP
from tasks_app.services.reconstruction.sets import gaps_to_visit
from tasks_app.services.results.coverage import Coverage, of_tasks

# A photo that is still unjudged after this long is not counted on.
PHOTO_ON_ITS_WAY = timedelta(minutes=10)
NEWEST_PHOTOS_COUNTED = 200
GIVEN_UP_AFTER = 3
GAP_NUMBERS = 20_000  # So that the last is within a small integer.
NEAR_A_GAP_M = 10
_WANTING = (SectorState.MISSING, SectorState.WEAK)


@dataclass
class Needs:
    """One task as one volunteer finds it. The sets and counters hold sector numbers.

    A gap in a 3D model is wanted, claimed and reported like a side, under a number of its own.
    """

    task: Task
    coverage: Coverage
    wanted: set[int]
    gaps: dict[int, Gap] = field(default_factory=dict)
    going: dict[int, set[UUID | None]] = field(default_factory=lambda: defaultdict(set))  # Others.
    others_barred: Counter[int] = field(default_factory=Counter)
    barred: set[int] = field(default_factory=set)  # They said that they cannot get there.
    coming: set[int] = field(default_factory=set)  # Someone's photo is being checked.
    just_taken: set[int] = field(default_factory=set)  # Their own photo is being checked.
    tried: set[int] = field(default_factory=set)  # Their own photo left it weak, or is in review.

    @property
    def spec(self) -> TaskSpec:
        return self.coverage.spec

    @cached_property
    def sides(self) -> Sides:
        return sides_of(self.spec)

    def bearing_deg(self, sector: int) -> float:
        """From the subject to where the camera stands."""
        if gap := self.gaps.get(sector):
            return bearing_and_distance(self.sides.plane.origin, place_of(gap))[0]
        return self.sides[sector].bearing_deg

    @property
    def open_to_them(self) -> set[int]:
        return self.wanted - self.barred - self.just_taken - self.given_up

    @property
    def given_up(self) -> set[int]:
        """Walls that several people could not get to, such as those behind a locked gate."""
        if self.spec.shape is None or self.spec.station:
            return set()
        return {sector for sector, count in self.others_barred.items() if count >= GIVEN_UP_AFTER}


def place_of(gap: Gap) -> Point:
    assert gap.lat is not None and gap.lon is not None
    return gap.lat, gap.lon


def _numbered(gaps: list[Gap]) -> dict[int, Gap]:
    """By its two photos, so that a gap keeps its number from run to run."""
    return {FIRST_GAP + crc32(" ".join(each.between).encode()) % GAP_NUMBERS: each for each in gaps}


def hand_band(spec: TaskSpec) -> int:
    """The ring that a photo from a hand-held phone counts for."""
    return sectors.place(PhotoRecord(), spec).band


def needs_of(tasks: Sequence[Task], volunteer: Volunteer) -> list[Needs]:
    covered = of_tasks(tasks)
    by_task = {
        task.pk: Needs(task, covered[task.pk], wanted_sectors(covered[task.pk])) for task in tasks
    }
    models = [task.pk for task in tasks if task.purpose == Purpose.MODEL_3D]
    for task_id, gaps in gaps_to_visit(models).items() if models else ():
        by_task[task_id].gaps = _numbered(gaps)
        by_task[task_id].wanted.update(by_task[task_id].gaps)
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


def wanted_sectors(covered: Coverage) -> set[int]:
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
            shown = [*spot.sectors, *_gaps_at(record.position, by_task[photo.task_id])]
            found += [(photo.task_id, sector, photo.volunteer_id) for sector in shown]
    return found


def _gaps_at(position: Point | None, needs: Needs) -> list[int]:
    return [
        number
        for number, gap in needs.gaps.items()
        if position and bearing_and_distance(place_of(gap), position)[1] <= NEAR_A_GAP_M
    ]
