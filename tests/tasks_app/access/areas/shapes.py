"""Switching a task's sides off and on."""

from tests.tasks_app.access.rules import EDITORS

RULES = {"api-side-off": {"PUT": EDITORS, "DELETE": EDITORS}}


def furnish(world, campaign, task):
    world.values["sector"] = 0
