from tasks_app.models import Webhook
from tests.support.web import api_url
from tests.tasks_app.access.rules import EDITORS, INSIDERS, OWNER, SENDERS, TEAM

RULES = {
    "metrics": {"GET": set()},
    "campaign-places": {"GET": EDITORS},
    "api-findings": {"GET": INSIDERS, "POST": SENDERS},
    "api-finding": {"DELETE": SENDERS},
    "api-note": {"DELETE": SENDERS},
    "api-assessment": {"GET": TEAM},
    "api-assessing": {"GET": TEAM},
    "api-proposals": {"GET": INSIDERS, "POST": SENDERS},
    "api-proposal": {"PUT": EDITORS},
    **{
        name.format(kind): rule
        for kind in ("task", "campaign")
        for name, rule in {
            "{}-assess": {"GET": TEAM},
            "{}-questions": {"GET": EDITORS},
            "{}-webhooks": {"GET": OWNER},
            "api-{}-questions": {"GET": TEAM, "PUT": EDITORS},
            "api-{}-xlsform": {"POST": EDITORS},
            "api-{}-notes": {"GET": INSIDERS, "POST": SENDERS},
            "api-{}-webhooks": {"GET": OWNER, "POST": OWNER},
            "api-{}-webhook": {"DELETE": OWNER},
            "api-{}-deliveries": {"GET": OWNER, "POST": OWNER},
            "api-{}-webhook-retry": {"POST": OWNER},
        }.items()
    },
}


def furnish(world, campaign, task):
    """The task's title is the walk's secret, and holds markup."""

    def send(scope, path, **values):
        sent = world.clients["volunteer"].post(api_url(scope, path), values, format="json")
        return sent.json()["id"]

    question = {"key": "seen", "label": task.title, "kind": "text"}
    world.clients["owner"].put(api_url(campaign, "questions/"), {"questions": [question]}, "json")
    world.values |= {
        "webhook_id": Webhook.objects.create(campaign=campaign, url="https://hooks.invalid/").pk,
        "finding_id": send(task, "findings/", answers={"seen": task.title}, note=task.title),
        "note_id": send(campaign, "notes/", photo=world.values["photo_id"], text=task.title),
        "proposal_id": send(campaign, "proposals/", title=task.title, lat=task.lat, lon=task.lon),
    }
