from tests.tasks_app.access.rules import EDITORS, LINK_HOLDERS, TEAM

READ = ("series", "video", "frames", "changes")

RULES = {
    **{f"api-task-{name}": {"GET": TEAM} for name in READ},
    **{f"api-shared-{name}": {"GET": LINK_HOLDERS} for name in READ},
    "api-frame": {"PUT": EDITORS, "POST": EDITORS, "DELETE": EDITORS},
}


def furnish(world, campaign, task):
    """Its URLs take only the task, a photo and the shared link."""
