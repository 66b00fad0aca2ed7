"""Drawing and removing the areas that volunteers must stay out of."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any
from uuid import UUID

from tasks_app.access import Scope, scope_field
from tasks_app.errors import Refusal
from tasks_app.models.guidance import KeepOutArea
from tasks_app.services.base import locks

# Phones are sent the areas with every answer, and keep them for when there is no signal.
MAX_AREAS = 200
MAX_CORNERS = 1000


def add(scope: Scope, area_id: UUID, values: Mapping[str, Any]) -> tuple[KeepOutArea, bool]:
    """The area, and whether it is new. An id that was sent before adds nothing."""
    with locks.alone_in(scope):
        areas = KeepOutArea.objects.applying_to(scope)
        if earlier := areas.filter(pk=area_id).first():
            return earlier, False
        if KeepOutArea.objects.filter(pk=area_id).exists():
            raise Refusal("That id belongs to another area.", "id_taken", HTTPStatus.CONFLICT)
        if areas.count() >= MAX_AREAS:
            raise Refusal(f"There can be at most {MAX_AREAS} keep-out areas.", "too_many")
        return KeepOutArea.objects.create(id=area_id, **values, **scope_field(scope)), True


def edit(scope: Scope, area_id: UUID, values: Mapping[str, Any]) -> KeepOutArea:
    with locks.alone_in(scope):
        area = _area(scope, area_id)
        vars(area).update(values)
        area.save(update_fields=values)
    return area


def remove(scope: Scope, area_id: UUID) -> None:
    with locks.alone_in(scope):
        _area(scope, area_id).delete()


def _area(scope: Scope, area_id: UUID) -> KeepOutArea:
    if area := KeepOutArea.objects.applying_to(scope).filter(pk=area_id).first():
        return area
    raise Refusal("This area has been removed.", "not_found", HTTPStatus.NOT_FOUND)
