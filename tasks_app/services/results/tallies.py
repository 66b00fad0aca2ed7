"""How many of each campaign's tasks are covered, for a page that lists many campaigns."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, QuerySet

from tasks_app.models import Campaign, Task
from tasks_app.services.results import coverage, sides


@dataclass(frozen=True)
class Tally:
    tasks: int
    covered: int
    from_above: int
    not_needed: int

    @property
    def needed(self) -> int:
        return self.tasks - self.not_needed

    @property
    def summary(self) -> str:
        return sides.tasks_summary(self.covered, self.from_above, self.not_needed, self.tasks)


def of_campaigns(campaigns: Collection[Campaign]) -> dict[UUID, Tally]:
    """The database counts the tasks whose latest run says it all, and only the rest are loaded."""
    tasks = Task.objects.filter(campaign__in=campaigns).order_by()
    total = Counter(dict(tasks.values_list("campaign").annotate(count=Count("*"))))
    complete = tasks.filter(coverage.KNOWN_COMPLETE)
    covered = Counter(dict(complete.values_list("campaign").annotate(count=Count("*"))))
    from_above: Counter[UUID | None] = Counter()
    not_needed = _needing_no_side(tasks)
    with_a_run = coverage.with_runs(tasks.exclude(current_run=None))
    rest = list(with_a_run.exclude(coverage.KNOWN_FROM_RUN))
    found = coverage.of_tasks(rest)
    for task in rest:
        covered[task.campaign_id] += found[task.pk].is_covered
        from_above[task.campaign_id] += found[task.pk].is_covered_from_above
        if found[task.pk].is_covered and not found[task.pk].sides_needed:
            not_needed[task.campaign_id] -= 1
    counts = (total, covered, from_above, not_needed)
    return {each.pk: Tally(*(count[each.pk] for count in counts)) for each in campaigns}


def _needing_no_side(tasks: QuerySet[Task]) -> Counter[UUID | None]:
    columns = ("campaign", "side_count", "angle_interval_deg", "sides_off", "party_walls")
    patterns = tasks.exclude(sides_off=[], party_walls=[]).values_list(*columns)
    found: Counter[UUID | None] = Counter()
    for campaign, side_count, interval_deg, off, party, count in patterns.annotate(Count("pk")):
        if sides.needs_none(coverage.stored_states(side_count, interval_deg, 1, off + party, [])):
            found[campaign] += count
    return found
