"""Tells requesters when a task reaches full coverage, ends or is closed."""

from collections import defaultdict

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone, translation

from selection.periods import period_of
from selection.records import PhotoRecord
from tasks_app.access import Scope
from tasks_app.models import Campaign, Membership, Run, Task
from tasks_app.services.base import mail
from tasks_app.services.results import coverage, sides
from tasks_app.services.results.progress import task_name
from tasks_app.services.webhooks import events


@transaction.atomic
def after_run(run: Run) -> None:
    """Full coverage is told once; for a time series, once in each period."""
    task = Task.objects.get(pk=run.task_id)
    task.current_run = run
    now = coverage.of_task(task)
    told_in = period_of(PhotoRecord(taken_at=task.covered_at), now.spec)
    is_covered = now.is_complete and not now.is_blank  # A house that is shut in needs no side.
    if is_covered and (task.covered_at is None or now.period not in (None, told_in)):
        Task.objects.filter(pk=task.pk).update(covered_at=timezone.now())
        period = f" The {task.period} of {now.period} is done." if now.period else ""
        notify(task, "Every side is covered", f"Photos selected: {len(run.picks)}.{period}")
        events.task_covered(task, run, now.period)


def after_close(scope: Scope) -> None:
    tasks = [scope] if isinstance(scope, Task) else list(scope.tasks.select_related("current_run"))
    notify(scope, "Closed", _standing(scope, tasks))


@transaction.atomic
def announce_ended_tasks() -> None:
    """A campaign's tasks that end together share one message."""
    # A task that asks for photos from a time already past has no end to tell of.
    ended = Task.objects.filter(
        ends_at__lte=timezone.now(), ends_at__gt=F("created_at"), closed_at=None
    )
    untold = ended.filter(campaign__closed_at=None).exclude(announced_end=F("ends_at"))
    groups: dict[Scope, list[Task]] = defaultdict(list)
    for task in untold.select_related("campaign", "current_run"):
        # If two schedulers run, only the one whose update succeeds sends the mail.
        unclaimed = Task.objects.filter(pk=task.pk, announced_end=task.announced_end)
        if unclaimed.update(announced_end=task.ends_at):
            groups[task.campaign or task].append(task)
    for group, tasks in groups.items():
        scope = group if len(tasks) > 1 else tasks[0]
        late = "Photos that were taken in time may still arrive."
        notify(scope, "Time is up", f"{_standing(scope, tasks)} {late}")


@translation.override("en")  # Like the rest of the message, whatever language its sender reads.
def _standing(scope: Scope, tasks: list[Task]) -> str:
    found = coverage.of_tasks(tasks)
    if isinstance(scope, Task):
        sentences = (found[scope.pk].headline, found[scope.pk].gaps())
        return " ".join(f"{each}." for each in sentences if each)
    covered = sum(each.is_covered for each in found.values())
    from_above = sum(each.is_covered_from_above for each in found.values())
    not_needed = sum(not (each.sides_needed or each.is_covered) for each in found.values())
    return f"{sides.tasks_summary(covered, from_above, not_needed, len(tasks))}."


def _recipients(scope: Scope) -> set[str]:
    """A task's owner; in a campaign, its owners and editors, whoever made the task."""
    campaign = scope if isinstance(scope, Campaign) else scope.campaign
    people = Q(pk=(campaign or scope).owner_id)
    if campaign:
        people |= Q(pk__in=campaign.memberships.exclude(role=Membership.Role.VIEWER).values("user"))
    users = User.objects.filter(people, is_active=True).exclude(email="")
    return set(users.values_list("email", flat=True))


def notify(scope: Scope, headline: str, news: str, path: str = "") -> bool:
    """`path` is the page to open, if not the scope's own. False when nobody has an address."""
    name, within = scope.title, ""
    if isinstance(scope, Task) and scope.campaign:
        name, within = task_name(scope), f"Campaign: {scope.campaign.title}\n"
    subject = " ".join(f"{headline}: {name}".split())
    body = f"{subject}\n{within}{news}\n\n{settings.SITE_URL}{path or scope.get_absolute_url()}\n"
    recipients = sorted(_recipients(scope))
    mail.post(recipients, subject, body)
    return bool(recipients)
