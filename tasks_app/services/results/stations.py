"""Offers to turn a point task into a station."""

from selection.records import PhotoRecord
from selection.stations import StationOffer, may_become_a_station, station_offer
from selection.task import TaskSpec
from tasks_app.models import Task

PHOTOS_COUNTED = 50  # The newest. It is asked again whenever a photo changes.
_READINGS = ("lat", "lon", "accuracy_m", "heading_deg", "pitch_deg", "fov_deg", "is_aerial")


def offer_for(task: Task, spec: TaskSpec) -> StationOffer | None:
    if not may_become_a_station(spec):
        return None
    placed = task.photos.filter(is_hidden=False, is_excluded=False).exclude(lat=None)
    newest = placed.order_by("-created_at").values_list(*_READINGS)[:PHOTOS_COUNTED]
    return station_offer(
        (PhotoRecord(**dict(zip(_READINGS, row, strict=True))) for row in newest), spec
    )
