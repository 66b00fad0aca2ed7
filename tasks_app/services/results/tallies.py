"""How many of each campaign's tasks are covered, for a page that lists many campaigns."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count

from tasks_app.models import Campaign, Task
from tasks_app.services.results import coverage, sides


@dataclass(frozen=True)
class Tally:
    tasks: int
    covered: int
    from_above: int

    @property
    def summary(self) -> str:
        return sides.tasks_summary(self.covered, self.from_above, self.tasks)


def of_campaigns(campaigns: Collection[Campaign]) -> dict[UUID, Tally]:
    """The database counts the tasks whose latest run says it all, and only the rest are loaded."""
    tasks = Task.objects.filter(campaign__in=campaigns).order_by()
    total = Counter(dict(tasks.values_list("campaign").annotate(count=Count("*"))))
    complete = tasks.filter(coverage.KNOWN_COMPLETE)
    covered = Counter(dict(complete.values_list("campaign").annotate(count=Count("*"))))
    from_above: Counter[UUID | None] = Counter()
    with_a_run = coverage.with_runs(tasks.exclude(current_run=None))
    rest = list(with_a_run.exclude(coverage.KNOWN_FROM_RUN))
    found = coverage.of_tasks(rest)
    for task in rest:
        covered[task.campaign_id] += found[task.pk].is_covered
        from_above[task.campaign_id] += found[task.pk].is_covered_from_above
    return {
        each.pk: Tally(total[each.pk], covered[each.pk], from_above[each.pk]) for each in campaigns
    }
