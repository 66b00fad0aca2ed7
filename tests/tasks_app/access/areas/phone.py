from tests.tasks_app.access.rules import SENDERS

RULES = {f"api-{kind}-briefing": {"GET": SENDERS} for kind in ("task", "campaign")}


def furnish(world, campaign, task):
    """A briefing needs only the task."""
