"""Turns a list of targets into a campaign's tasks: all of it, or none."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.text import capfirst

from selection.geo import bearing_and_distance
from selection.plane import Plane
from selection.shapes import Shape
from tasks_app.errors import Refusal
from tasks_app.models import Campaign, Task
from tasks_app.services import tasks
from tasks_app.services.base import locks
from tasks_app.services.campaigns import editing
from tasks_app.services.photos import neighbours, resorting
from tasks_app.services.targets import attributes, matching
from tasks_app.services.targets.lists import MAX_TARGETS, RowError, Target, TargetList

ROUNDING_M = 0.05  # A smaller move is only fewer decimals.
SAME_OUTLINE_M = 0.1  # Saving in another projection moves a corner by less.
BESIDE_M = 20  # An address point may be at the gate.


class Action(StrEnum):
    CREATE = "create"
    UPDATE = "update"
    KEEP = "keep"
    REPEAT = "repeat"


@dataclass(frozen=True)
class Step:
    row: int
    action: Action
    task: Task
    changes: dict[str, Any] = field(default_factory=dict)
    moved_m: float = 0


@dataclass(frozen=True)
class Plan:
    steps: list[Step]
    errors: list[RowError]

    def having(self, action: Action) -> list[Step]:
        return [step for step in self.steps if step.action is action]


def plan(campaign: Campaign, listed: TargetList, owner: User | None) -> Plan:
    """What an import would do. Nothing is saved."""
    steps, errors = [], list(listed.errors)
    targets, repeats = _without_repeats(listed.targets, errors)
    existing = list(campaign.tasks.order_by("created_at", "pk"))
    matched = matching.match(targets, existing)
    if len(existing) + len(targets) - len(matched) > MAX_TARGETS:
        raise Refusal(f"A campaign holds at most {MAX_TARGETS:,} imported tasks.", "too_many")
    for at, target in enumerate(targets):
        try:
            task = matched.get(at)
            step = _update(target, task) if task else _create(target, campaign, owner)
        except ValidationError as error:
            for name, problems in error.message_dict.items():
                column = "id" if name == "reference" else name
                errors.append(RowError(target.row, f"{capfirst(column)}: {' '.join(problems)}"))
        else:
            steps += [step, *(Step(row, Action.REPEAT, step.task) for row in repeats[at])]
    return Plan(sorted(steps, key=lambda each: each.row), sorted(errors, key=lambda each: each.row))


def carry_out(campaign: Campaign, listed: TargetList, owner: User | None) -> Plan:
    """Changes nothing if the plan has errors. Tasks that the list leaves out stay."""
    with locks.alone_in(campaign):  # So a list sent twice at once is not added twice.
        planned = plan(campaign, listed, owner)
        if not planned.errors:
            created, updated = planned.having(Action.CREATE), planned.having(Action.UPDATE)
            editing.save_edits(campaign, [(step.task, step.changes) for step in updated])
            Task.objects.bulk_create([step.task for step in created], batch_size=500)
            moved = [step for step in updated if step.changes.keys() & tasks.SORTING_FIELDS]
            reshaped = any("shape" in step.changes for step in updated)
            if reshaped or any(step.task.shape for step in created):
                neighbours.update_party_walls(campaign)
            if changed := [step.task for step in created + moved]:
                resorting.resort(campaign, changed=changed)
    return planned


def _without_repeats(
    listed: list[Target], errors: list[RowError]
) -> tuple[list[Target], list[list[int]]]:
    """Each target once, with the later rows that say the same. One id for two is an error."""
    first: dict[object, tuple[Target, list[int]]] = {}
    for target in listed:
        key = target.reference or repr(target.values)
        earlier, repeats = first.setdefault(key, (target, []))
        if earlier.values != target.values:
            message = f"The id {target.reference} is also in row {earlier.row}, with other values."
            errors.append(RowError(target.row, message))
        elif earlier is not target:
            repeats.append(target.row)
    return [target for target, _ in first.values()], [rows for _, rows in first.values()]


def _create(target: Target, campaign: Campaign, owner: User | None) -> Step:
    title = target.reference or matching.position_title(target)
    task = tasks.draft(campaign=campaign, owner=owner, **{"title": title} | target.values)
    return Step(target.row, Action.CREATE, task)


def _update(target: Target, task: Task) -> Step:
    """An empty cell leaves the task's own value."""
    values = dict(target.values)
    if matching.same_but_for_zeros(target.reference, task.reference):
        del values["reference"]
    _, moved_m = bearing_and_distance((task.lat, task.lon), (target.lat, target.lon))
    if _is_in_place(target, task, moved_m):
        moved_m = 0
        for name in ("lat", "lon", "shape"):
            values.pop(name, None)
    else:
        values.setdefault("shape", None)
        if task.title == matching.position_title(task):
            values.setdefault("title", matching.position_title(target))
    if "attributes" in values:
        values["attributes"] = attributes.merged(task.attributes, values["attributes"])
    changes = tasks.try_edit(task, values)
    return Step(
        target.row,
        Action.UPDATE if changes else Action.KEEP,
        task,
        changes,
        moved_m if moved_m >= ROUNDING_M else 0,
    )


def _is_in_place(target: Target, task: Task, moved_m: float) -> bool:
    """A bare position on or beside a task's shape names that shape, and does not replace it."""
    listed = target.values.get("shape")
    if not task.shape or listed == task.shape:
        return listed == task.shape and (bool(listed) or moved_m < ROUNDING_M)
    stored = Shape.stored(task.shape)
    if not listed:
        return moved_m < ROUNDING_M or stored.distance_m((target.lat, target.lon)) <= BESIDE_M
    plane = Plane((task.lat, task.lon))
    return stored.on(plane).hausdorff_distance(Shape.stored(listed).on(plane)) < SAME_OUTLINE_M
