"""Builders for tests of the web app, which run its jobs in the test's own process."""

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from harness.photo_files import photo_bytes
from selection.geo import destination
from tasks_app.jobs import HANDLERS
from tasks_app.services import tasks
from tasks_app.services.base import scheduling
from tasks_app.services.base.jobs import leases

TARGET = (34.246, 108.904)


def make_user(name, **fields):
    return User.objects.create_user(name, f"{name}@example.org", "a long password", **fields)


def make_task(owner, **values):
    return tasks.publish(
        owner=owner, **{"title": "Tower", "lat": TARGET[0], "lon": TARGET[1]} | values
    )


def client_of(user=None):
    client = APIClient()
    if user:
        client.force_login(user)
    return client


def volunteer_in(scope, **values):
    """A client that has opened the join link of a task or a campaign."""
    client = APIClient()
    response = client.post("/api/v1/join/", {"token": scope.join_token, **values}, format="json")
    assert response.status_code == 200, response.content
    return client


def api_url(scope, path=""):
    return f"/api/v1/{scope._meta.model_name}s/{scope.pk}/{path}"


def photo_at(bearing_deg, distance_m=40, seed=None, target=TARGET, **tags):
    """A distinct photo, taken on one side of the target and facing it."""
    lat, lon = destination(target, bearing_deg, distance_m)
    tags = {"heading_deg": (bearing_deg + 180) % 360} | tags
    return photo_bytes(seed=round(bearing_deg) if seed is None else seed, lat=lat, lon=lon, **tags)


def upload(client, scope, content, name="photo.jpg", **fields):
    return client.post(
        api_url(scope, "photos/"), {"file": SimpleUploadedFile(name, content), **fields}
    )


def run_jobs():
    """Does what the workers would, until nothing is due."""
    while True:
        for task_id in scheduling.outdated_tasks().values_list("pk", flat=True):
            scheduling.start_run_if_due(task_id)
        if not any(leases.work_once(kind, handler) for kind, handler in HANDLERS.items()):
            return
