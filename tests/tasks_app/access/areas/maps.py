from pathlib import Path

from django.conf import settings

from tests.support.basemaps import add_town
from tests.tasks_app.access.rules import EDITORS, EVERYONE, INSIDERS, USERS, page

RULES = {
    "basemap-tile": page(EVERYONE),
    "basemap-picture": page(EVERYONE),
    "api-task-basemap": {"GET": INSIDERS},
    "api-campaign-basemap": {"GET": INSIDERS},
    "task-keep-out": page(EDITORS),
    "campaign-keep-out": page(EDITORS),
    "api-building": {"GET": USERS},
    "api-places": {"GET": USERS},
}


def furnish(world, campaign, task):
    basemap = add_town(Path(settings.MEDIA_ROOT).parent, raster=True)
    world.values |= {"basemap_id": basemap.pk, "z": 0, "x": 0, "y": 0}
