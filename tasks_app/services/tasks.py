"""Publishing, editing and closing tasks."""

from collections.abc import Collection, Iterable, Mapping
from copy import copy
from typing import Any

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from selection.metadata import zone_at
from selection.sides import sides_of
from selection.task import PLACE_FIELDS, TASK_FIELDS, TaskSpec, implied_by
from tasks_app import access
from tasks_app.access import Actor, Role, Scope
from tasks_app.models import SectorClaim, SectorReport, Task
from tasks_app.models.joinable import new_token
from tasks_app.models.task import as_validation_error
from tasks_app.services.base import earlier_forms, locks, scheduling
from tasks_app.services.photos import neighbours, records, resorting
from tasks_app.services.results import notifications

SORTING_FIELDS = {"lat", "lon", "shape", "station", "radius_m", "standoff_m", "campaign"}
NUMBERING_FIELDS = {"shape", "station", "side_count"}
# What `try_edit` may change without being asked.
FOLLOWING_FIELDS = (*PLACE_FIELDS, "timezone", "side_count", "extent_m", "bared_walls")


def draft(**values: Any) -> Task:
    """A valid, unsaved task. In a campaign, what is not given comes from its defaults."""
    campaign = values.get("campaign")
    values = (campaign.task_defaults() if campaign else {}) | values
    task = Task(**implied_by(values) | values)
    validate(task)
    return task


def publish(**values: Any) -> Task:
    """Raises ValidationError."""
    return add(draft(**values))


def add(task: Task) -> Task:
    """Saves a new task that has passed `validate`, and sorts its campaign's photos again."""
    with locks.alone_in(task.campaign):
        task.validate_constraints()
        task.save(force_insert=True)
        _update_party_walls(task)
        resorting.resort(task.campaign, around=task)
    return task


def edit(task: Task, values: Mapping[str, Any]) -> Task:
    """Raises ValidationError. Writes only what changed, as workers write the same row."""
    with locks.alone_in(task, values.get("campaign")):
        stored = Task.objects.get(pk=task.pk)
        was = copy(stored)
        changed = set(try_edit(stored, values))
        if "questions" in changed:
            earlier_forms.keep(stored, [was.questions])
        if changed & {"campaign", "reference"}:
            stored.validate_constraints()
        stored.save(update_fields=changed)
        update_photos_after(stored, changed)
        forget_renumbered_sides([(stored, changed)])
        if changed & {"shape", "campaign", "bared_walls"}:
            neighbours.update_party_walls(was.campaign, around=was)
            changed |= _update_party_walls(stored)
        if changed & SORTING_FIELDS:
            resorting.resort(stored.campaign, around=stored)
        if selection_changes := changed & set(TASK_FIELDS):
            scheduling.mark_changed(stored.pk, budget_only=selection_changes == {"budget"})
    return stored


def switch_side(task: Task, sector: int, *, is_needed: bool) -> None:
    """A party wall can be switched on too. Raises ValidationError if there is no such side."""
    with locks.alone_in(task):
        stored = Task.objects.get(pk=task.pk)
        off, bared = set(stored.sides_off), set(stored.bared_walls)
        if is_needed:
            off, bared = off - {sector}, bared | ({sector} & set(stored.party_walls))
        else:
            off, bared = off | {sector}, bared - {sector}
        edit(task, {"sides_off": sorted(off), "bared_walls": sorted(bared)})


def _update_party_walls(task: Task) -> set[str]:
    """Its own and its neighbours'. Returns which of its own fields that changed."""
    if task.shape is None:
        return set()
    before = task.party_walls
    if task.campaign is None:
        Task.objects.filter(pk=task.pk).update(party_walls=[])
    neighbours.update_party_walls(task.campaign, around=task)
    task.refresh_from_db(fields=["party_walls"])
    return set() if task.party_walls == before else {"party_walls"}


def edit_as(actor: Actor, task: Task, values: Mapping[str, Any]) -> Task:
    """An editor's change. Only an owner moves a task, which is theirs once out of a campaign."""
    if values.get("campaign", task.campaign) != task.campaign:
        if access.role_in(actor, task) < Role.OWNER:
            raise PermissionDenied("Only an owner moves a task between campaigns.")
        values = {**values, "owner": actor.user}
    return edit(task, values)


def try_edit(task: Task, values: Mapping[str, Any]) -> dict[str, Any]:
    """Edits the task in memory, and returns what that changed. Raises ValidationError."""
    before = {name: getattr(task, name) for name in [*values, *FOLLOWING_FIELDS]}
    names_sides = task.sides_off or task.party_walls or task.bared_walls
    sides_before = sides_of(task.spec()) if names_sides else None
    for name, value in values.items():
        setattr(task, name, value)
    _move_together(task, before)
    sides_off, task.sides_off, task.party_walls = task.sides_off, [], []
    if sides_off != before["sides_off"]:
        task.sides_off = sides_off
    validate(task)
    if sides_before:
        kept = sides_of(task.spec()).same_as(sides_before)
        task.party_walls = [new for new, old in kept.items() if old in before["party_walls"]]
        task.bared_walls = [new for new, old in kept.items() if old in task.bared_walls]
        if sides_off == before["sides_off"]:
            task.sides_off = [new for new, old in kept.items() if old in sides_off]
    return {name: now for name, was in before.items() if (now := getattr(task, name)) != was}


def _move_together(task: Task, before: Mapping[str, Any]) -> None:
    """The label point follows a new shape or station, and a station follows its own pin."""
    label, station = (before["lat"], before["lon"]), before["station"]
    if (task.lat, task.lon) == label:
        with as_validation_error():
            shape = task.shape if task.shape != before["shape"] else None
            moved = TaskSpec(shape=shape, station=task.station if task.station != station else None)
        has_left = moved.shape and moved.shape.to_json() != before["shape"]
        stands_at = station and (station["lat"], station["lon"])
        if moved.target and (has_left or (moved.station and moved.station.position != stands_at)):
            task.lat, task.lon = moved.target
    elif station and task.station == station and (station["lat"], station["lon"]) == label:
        task.station = station | {"lat": task.lat, "lon": task.lon}


def forget_renumbered_sides(edits: Iterable[tuple[Task, Collection[str]]]) -> None:
    """Claims and reports name a side by its number, which after these edits means another."""
    renumbered = [task for task, changed in edits if NUMBERING_FIELDS.intersection(changed)]
    for model in (SectorClaim, SectorReport):
        model.objects.filter(task__in=renumbered).delete()


def update_photos_after(task: Task, changed: Collection[str]) -> None:
    if "campaign" in changed:
        task.photos.exclude(campaign=None).update(campaign=None, is_assigned=False)
    if "originals" in changed:
        # Phones ask only for the photos that changed, and these say whether they are wanted.
        task.photos.filter(original="").update(changed_at=timezone.now())
    if "timezone" in changed:
        records.follow_new_zone(task)


def validate(task: Task) -> None:
    """Also finds the label point, and the time zone in which a time with no offset is read."""
    if task.lat is None and task.lon is None:
        with as_validation_error():
            if label := TaskSpec(shape=task.shape, station=task.station).target:
                task.lat, task.lon = label
    if None not in (task.lat, task.lon) and abs(task.lat) <= 90 and abs(task.lon) <= 180:
        task.timezone = zone_at(task.lat, task.lon).key
    for name in ("starts_at", "ends_at"):
        if (moment := getattr(task, name)) and moment.tzinfo is None:
            setattr(task, name, moment.replace(tzinfo=task.zone))
    relations = ["owner", "campaign", "current_run"]  # Checking these would cost a query each.
    task.full_clean(relations, validate_unique=False, validate_constraints=False)


def set_closed(scope: Scope, closed: bool) -> None:
    if closed == scope.is_closed:
        return
    with locks.alone_in(scope):
        scope.closed_at = timezone.now() if closed else None
        scope.save(update_fields=["closed_at"])
        if closed:
            notifications.after_close(scope)
        elif isinstance(scope, Task):
            resorting.resort(scope.campaign, around=scope)


def replace_join_link(scope: Scope) -> None:
    """Those who have joined stay in, so that photos waiting on their phones are not lost."""
    scope.join_token = new_token()
    with locks.alone_in(scope):
        scope.save(update_fields=["join_token"])


def rerun(task: Task) -> None:
    """A run from scratch, which ignores the earlier picks."""
    scheduling.mark_changed(task.pk, fresh=True)
