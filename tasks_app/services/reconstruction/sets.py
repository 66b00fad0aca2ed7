"""What each run says of a set for a 3D model, kept for the page, guidance and exports."""

from collections.abc import Iterable
from dataclasses import asdict
from uuid import UUID

from django.db.models import Q

from selection.reconstruction.workspace import Preview
from selection.structure import Gap, Structure
from selection.task import Purpose
from tasks_app.models import ModelPreview, ModelSet

# Of tasks: those that need one more photo at a known place, even with every side covered.
HAS_GAP_TO_VISIT = Q(purpose=Purpose.MODEL_3D, model_set__has_gap_to_visit=True)


def save(task_id: UUID, structure: Structure | None) -> None:
    if structure is None:
        ModelSet.objects.filter(task=task_id).delete()
        return
    preview = ModelPreview.objects.filter(task=task_id).first()
    if _count_joined(structure, preview) == len(structure.picks):
        structure = structure.joined()
    has_gap_to_visit = any(gap.lat is not None for gap in structure.gaps)
    values = asdict(structure) | {"has_gap_to_visit": has_gap_to_visit}
    ModelSet.objects.update_or_create(task_id=task_id, defaults=values)


def after_build(task_id: UUID) -> None:
    """Call in the transaction that saves a preview, so that nobody is sent to a gap it crossed."""
    if found := ModelSet.objects.select_for_update().filter(task=task_id).values().first():
        save(task_id, Structure.from_json(found))


def verdict(structure: Structure, preview: ModelPreview | None) -> str:
    """What building these very picks showed, and otherwise the estimate."""
    joined, picks = _count_joined(structure, preview), len(structure.picks)
    if joined is None:
        return structure.verdict
    if joined == picks:
        return f"All {picks:,} picks join in one model."
    if joined:
        return f"Only {joined:,} of the {picks:,} picks join in one model."
    return "These picks do not build into a model."


def structure_of(task_id: UUID) -> Structure | None:
    found = ModelSet.objects.filter(task=task_id, task__purpose=Purpose.MODEL_3D).values().first()
    return Structure.from_json(found) if found else None


def gaps_to_visit(task_ids: Iterable[UUID]) -> dict[UUID, list[Gap]]:
    """Only the gaps that have a place."""
    sets = ModelSet.objects.filter(
        task__in=task_ids, task__purpose=Purpose.MODEL_3D, has_gap_to_visit=True
    )
    return {
        task_id: [Gap.from_json(each) for each in gaps if each["lat"] is not None]
        for task_id, gaps in sets.values_list("task", "gaps")
    }


def _count_joined(structure: Structure, preview: ModelPreview | None) -> int | None:
    """The picks in the largest model, or None unless COLMAP has finished with just these picks."""
    if preview is None or not preview.names or set(preview.names) != set(structure.picks):
        return None
    return len(Preview.from_json(preview.solved).models[0]) if preview.solved else 0
