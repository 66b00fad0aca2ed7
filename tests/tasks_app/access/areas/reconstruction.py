from selection.reconstruction.workspace import Camera, Preview
from tasks_app.models import ModelPreview
from tests.tasks_app.access.rules import EDITORS, TEAM

RULES = {
    "api-model": {"GET": TEAM, "POST": EDITORS, "DELETE": EDITORS},
    "api-model-plan": {"GET": TEAM},
}


def furnish(world, campaign, task):
    photo_id = world.values["photo_id"]
    solved = Preview([[photo_id]], None, [Camera(photo_id, 0, 0, 0)], 1, [(1, 1, "#808080")])
    ModelPreview.objects.create(task=task, state="built", solved=solved.to_json())
