"""Blurred copies, the public page, and a station's reference picture and sign."""

from tasks_app.models import Photo
from tests.tasks_app.access.rules import EDITORS, INSIDERS, TEAM

RULES = {
    "api-blur": {"GET": TEAM, "PATCH": EDITORS},
    "api-blurred-thumbnail": {"GET": INSIDERS},
    "api-blurred-large": {"GET": INSIDERS},
    "api-reference": {"GET": INSIDERS},
}


def furnish(world, campaign, task):
    # The walk undoes each request, so it would search the photos again for every one.
    Photo.objects.update(blur_state="checked")
    Photo.objects.filter(pk=world.values["photo_id"]).update(is_reference=True)
    type(task).objects.filter(pk=task.pk).update(
        station={"lat": task.lat, "lon": task.lon, "heading_deg": 0}
    )
