"""Each module here adds an area's `RULES` to the walk, and `furnish`es it with rows to ask for."""

from importlib import import_module
from pkgutil import iter_modules

from tests.tasks_app.access import rules

AREAS = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
RULES = {name: rule for area in (rules, *AREAS) for name, rule in area.RULES.items()}
