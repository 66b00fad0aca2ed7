from tasks_app.models.guidance import KeepOutArea
from tests.tasks_app.access.rules import EDITORS, INSIDERS, SENDER

RULES = {
    name.format(kind): rule
    for kind in ("task", "campaign")
    for name, rule in {
        "api-{}-keep-out": {"GET": INSIDERS, "POST": EDITORS},
        "api-{}-keep-out-area": {"PATCH": EDITORS, "DELETE": EDITORS},
    }.items()
} | {"api-photo-target": {"PUT": SENDER}}


def furnish(world, campaign, task):
    shape = {"type": "Polygon", "coordinates": [[[8, 47], [8.001, 47], [8, 47.001], [8, 47]]]}
    area = KeepOutArea.objects.create(campaign=campaign, label=campaign.title, shape=shape)
    world.values["area_id"] = area.pk
