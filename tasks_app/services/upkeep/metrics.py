"""Figures for Prometheus. They are read from the database, so every process gives the same."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from statistics import median

from django.db.models import Count, F, Min, Q, Sum
from django.utils import timezone
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from tasks_app.models import Delivery, Heartbeat, Job, Notice, Photo, Run, Task, Upload
from tasks_app.services.base import scheduling
from tasks_app.services.base.jobs import health, queue

RECENT = timedelta(minutes=5)
RUNS_LOOKED_AT = 5000  # The latest ones. Looking at all would slow a scrape as the site grows.

Gauges = Iterator[GaugeMetricFamily]


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(_Site())
    return generate_latest(registry)


class _Site(Collector):
    def collect(self) -> Gauges:
        now = timezone.now()
        yield from _queues(now)
        yield from _runs(now)
        yield from _uploads(now)


def _queues(now: datetime) -> Gauges:
    in_hand = Q(lease__isnull=False, free_at__gt=now)
    states = {
        "waiting": Q(has_failed=False) & ~in_hand,
        "running": in_hand,
        "failed": Q(has_failed=True),
    }
    jobs = GaugeMetricFamily("triselect_jobs", "Background jobs.", labels=["kind", "state"])
    for state, those in states.items():
        counts = dict(Job.objects.filter(those).values_list("kind").annotate(Count("pk")))
        for kind in Job.Kind.values:
            jobs.add_metric([kind, state], counts.get(kind, 0))
    yield jobs
    oldest = dict(queue.due_jobs().order_by().values_list("kind").annotate(Min("created_at")))
    waits = {kind: (now - oldest.get(kind, now)).total_seconds() for kind in Job.Kind.values}
    yield _by("kind", "job_wait_seconds", "How long the oldest due job has waited.", waits)
    living = health.living()
    processes = {role: living.filter(role=role).count() for role in Heartbeat.Role.values}
    yield _by("role", "processes", "Background processes that are at work.", processes)
    yield _one("mail_waiting", "E-mails still to send.", Notice.objects.count())
    deliveries = {
        each: Delivery.objects.filter(state=each).count() for each in Delivery.State.values
    }
    yield _by("state", "webhook_deliveries", "Messages in the webhooks' logs.", deliveries)


def _runs(now: datetime) -> Gauges:
    running = Run.objects.filter(state=Run.State.RUNNING)
    yield _one("runs_running", "Selections under way.", running.count())
    yield _one(
        "runs_waiting", "Tasks whose next run has not begun.", scheduling.outdated_tasks().count()
    )
    failing = Task.objects.filter(last_run_failed=True)
    yield _one("tasks_failing", "Tasks whose last run failed.", failing.count())
    latest = Run.objects.filter(pk__in=Run.objects.values("pk")[:RUNS_LOOKED_AT])
    ended = list(
        latest.filter(finished_at__gt=now - RECENT).values_list(
            "state", "created_at", "finished_at"
        )
    )
    counts = {
        each.value: sum(state == each for state, _, _ in ended)
        for each in (Run.State.FINISHED, Run.State.FAILED)
    }
    yield _by("state", "recent_runs", "Runs that ended in the last five minutes.", counts)
    seconds = [(end - start).total_seconds() for _, start, end in ended if end] or [0]
    times = {"median": median(seconds), "longest": max(seconds)}
    yield _by("of", "recent_run_seconds", "How long those runs took, waiting included.", times)


def _uploads(now: datetime) -> Gauges:
    unfinished = Upload.objects.filter(offset__lt=F("length"), expires_at__gt=now)
    under_way = unfinished.aggregate(count=Count("*"), size=Sum("offset", default=0))
    yield _one(
        "uploads_unfinished", "Resumable uploads that are not whole yet.", under_way["count"]
    )
    yield _one("uploads_unfinished_bytes", "What has arrived of them.", under_way["size"])
    recent = Photo.objects.filter(created_at__gt=now - RECENT)
    yield _one("recent_photos", "Photos that arrived in the last five minutes.", recent.count())
    stored = Photo.objects.aggregate(count=Count("*"), size=Sum("size_bytes", default=0))
    yield _one("photos", "Photos, with those that have no original yet.", stored["count"])
    yield _one("originals_bytes", "The size of the stored originals.", stored["size"])


def _one(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"triselect_{name}", meaning, value)


def _by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"triselect_{name}", meaning, labels=[label])
    for each, value in values.items():
        gauge.add_metric([each], value)
    return gauge
