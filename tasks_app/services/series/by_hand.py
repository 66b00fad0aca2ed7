"""A person aligns a frame, or leaves one out. No job overrules them until they hand it back."""

from collections.abc import Sequence
from http import HTTPStatus
from uuid import UUID

from tasks_app.errors import Refusal
from tasks_app.models import Frame, Task
from tasks_app.services.base import locks
from tasks_app.services.series.after_runs import align_if_due, frames_of, hold
from tasks_app.services.series.views import Matrix, size_of


def align(task: Task, photo_id: UUID, other_id: UUID, points: Sequence[Sequence[float]]) -> None:
    """Each point is x and y in the photo, then in the other, as fractions of their sides."""
    import numpy as np

    from selection.alignment.by_hand import PointsDisagree, from_points
    from selection.alignment.geometry import tidied

    with locks.alone_in(task):
        frame, other = _frame(task, photo_id), _frame(task, other_id)
        if frame == other or frame.side != other.side or not other.homography:
            message = "The other photo must be an aligned frame of the same side."
            raise Refusal(message, "not_aligned", HTTPStatus.CONFLICT)
        try:
            to_other = from_points(np.array(points), size_of(frame.photo), size_of(other.photo))
        except PointsDisagree as error:
            raise Refusal(str(error), "points_disagree") from error
        _save(frame, tidied(np.array(other.homography) @ to_other).tolist())


def leave_out(task: Task, photo_id: UUID) -> None:
    with locks.alone_in(task):
        _save(_frame(task, photo_id), None)


def hand_back(task: Task, photo_id: UUID) -> None:
    """A job aligns the photo afresh."""
    with locks.alone_in(task):
        hold(task)
        task.frames.filter(photo=photo_id).delete()
        align_if_due(task)


def _frame(task: Task, photo_id: UUID) -> Frame:
    if frame := frames_of(task).select_related("photo").filter(photo=photo_id).first():
        return frame
    raise Refusal("That photo is not in the series.", "not_in_series", HTTPStatus.CONFLICT)


def _save(frame: Frame, homography: Matrix | None) -> None:
    frame.homography, frame.is_by_hand = homography, True
    frame.save()
