"""What webhooks are told. A message is saved in the transaction of the change that it reports."""

import json
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from tasks_app.access import Scope, holder_of
from tasks_app.models import Delivery, Finding, Run, Task, Webhook
from tasks_app.models.finding import assessed_answers

TEST_EVENT = "webhook.test"


def webhooks_of(scope: Scope) -> QuerySet[Webhook]:
    """A task in a campaign uses the campaign's."""
    return holder_of(scope).webhooks.order_by("created_at")


def task_covered(task: Task, run: Run, period: str | None) -> None:
    picks = [{"id": pk, "url": _url(f"/api/v1/photos/{pk}/large/")} for pk in run.picks]
    _announce(Webhook.Event.COVERED, task, {"period": period, "picks": picks})


def finding_created(finding: Finding, task: Task) -> None:
    """It leaves out who said it, as what has been sent cannot be withdrawn."""
    said = {
        "id": str(finding.pk),
        "answers": finding.answers,
        "note": finding.note,
        "urgent": finding.is_urgent,
        "by_team": finding.by_team,
        "photos": finding.photos,
        "made_at": finding.made_at.isoformat(),
    }
    _announce(Webhook.Event.FINDING, task, {"finding": said}, finding)


def forget_withdrawn_answers(task_id: UUID) -> None:
    """Each stored message quotes the task's answers, so it gets those that are left."""
    deliveries = list(Delivery.objects.filter(task=task_id).only("body"))
    answers = assessed_answers(task_id) if deliveries else {}
    for delivery in deliveries:
        message = json.loads(delivery.body)
        message["data"]["task"]["answers"] = answers
        delivery.body = json.dumps(message)
    Delivery.objects.bulk_update(deliveries, ["body"])


def send_test(webhook: Webhook) -> Delivery:
    return webhook.deliveries.create(event=TEST_EVENT, body=_body(TEST_EVENT, {}))


def _announce(event: str, task: Task, news: dict[str, Any], finding: Finding | None = None) -> None:
    listeners = [each for each in webhooks_of(task) if event in each.events]
    if not listeners:
        return
    body = _body(event, {"task": _described(task), **news})
    Delivery.objects.bulk_create(
        Delivery(
            webhook=each,
            task=task,
            finding=finding,
            event=event,
            body=body,
            state=Delivery.State.FAILED if each.is_off else Delivery.State.WAITING,
        )
        for each in listeners
    )


def _described(task: Task) -> dict[str, Any]:
    return {
        "id": str(task.pk),
        "campaign": task.campaign_id and str(task.campaign_id),
        "reference": task.reference,
        "title": task.title,
        "lat": task.lat,
        "lon": task.lon,
        "answers": assessed_answers(task.pk),
        "url": _url(task.get_absolute_url()),
    }


def _body(event: str, data: dict[str, Any]) -> str:
    return json.dumps({"type": event, "timestamp": timezone.now().isoformat(), "data": data})


def _url(path: str) -> str:
    return f"{settings.SITE_URL}{path}"
