"""Blurred copies, the public page, and a station's reference picture and sign."""

from harness.photo_files import photo_bytes
from tasks_app.models import Photo
from tests.support.web import make_task, run_jobs, upload
from tests.tasks_app.access.rules import EDITORS, INSIDERS, LINK_HOLDERS, TEAM

RULES = {
    "shared-map": {"GET": LINK_HOLDERS},
    "shared-embed": {"GET": LINK_HOLDERS},
    "task-map": {"GET": INSIDERS},
    "task-sign": {"GET": EDITORS},
    "api-blur": {"GET": TEAM, "PATCH": EDITORS},
    "api-blurred-thumbnail": {"GET": INSIDERS},
    "api-blurred-large": {"GET": INSIDERS},
    "api-reference": {"GET": INSIDERS},
}


def furnish(world, campaign, task):
    spot = {"lat": 10, "lon": 10, "heading_deg": 0}
    station = make_task(campaign.owner, title=task.title, campaign=campaign, station=spot)
    upload(world.clients["owner"], station, photo_bytes(size=(80, 60)))
    run_jobs()
    station.photos.update(is_reference=True)
    world.values["station_id"] = station.pk
    # The walk undoes each request, so it would search the photos again for every one.
    Photo.objects.update(blur_state="checked")
