"""How many of each campaign's tasks are covered, for a page that lists many campaigns."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, F, Q, TextField
from django.db.models.functions import Cast

from selection.sectors import SectorState
from selection.task import Purpose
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
    stored = Cast("current_run__coverage", TextField())
    tasks = Task.objects.filter(campaign__in=campaigns).alias(stored=stored).order_by()
    has_covered, has_weak, has_missing = (
        Q(stored__contains=f'"{state}"')
        for state in (SectorState.COVERED, SectorState.WEAK, SectorState.MISSING)
    )
    is_settled = Q(revision=F("settled_revision"), last_run_failed=False)
    is_plain = is_settled & ~Q(purpose=Purpose.TIME_SERIES) & (has_covered | has_weak)
    total = Counter(dict(tasks.values_list("campaign").annotate(count=Count("*"))))
    complete = tasks.filter(is_plain, ~has_weak, ~has_missing)
    covered = Counter(dict(complete.values_list("campaign").annotate(count=Count("*"))))
    from_above: Counter[UUID | None] = Counter()
    rest = list(coverage.with_runs(tasks.filter(~is_plain, current_run__isnull=False)))
    found = coverage.of_tasks(rest)
    for task in rest:
        covered[task.campaign_id] += found[task.pk].is_covered
        from_above[task.campaign_id] += found[task.pk].is_covered_from_above
    return {
        each.pk: Tally(total[each.pk], covered[each.pk], from_above[each.pk]) for each in campaigns
    }
