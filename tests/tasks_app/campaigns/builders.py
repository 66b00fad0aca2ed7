"""Campaigns, streets and lists for the tests in this folder."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from selection.geo import destination
from tasks_app.models import Membership, Photo
from tasks_app.services.photos import records
from tests.support.web import (
    TARGET,
    api_url,
    client_of,
    make_task,
    make_user,
    photo_at,
    run_jobs,
    upload,
)


def task_at(campaign, east_m=0, north_m=0, **values):
    lat, lon = destination(destination(TARGET, 90, east_m), 0, north_m)
    values = {"title": f"House {east_m},{north_m}"} | values
    return make_task(campaign.owner, campaign=campaign, lat=lat, lon=lon, **values)


def teammate(campaign, role, name=None):
    user = make_user(name or role)
    Membership.objects.create(campaign=campaign, user=user, role=role)
    return client_of(user)


def send(client, scope, content, name="photo.jpg", **fields):
    response = upload(client, scope, content, name, **fields)
    assert response.status_code == 201, response.content
    return Photo.objects.get(pk=response.json()["id"])


def shoot(client, scope, task, bearing_deg, distance_m=30, name="photo.jpg", **tags):
    content = photo_at(bearing_deg, distance_m, target=(task.lat, task.lon), **tags)
    return send(client, scope, content, name)


def cover_now(client, task):
    """One verified photo, taken at this moment."""
    photo = shoot(client, task, task, 0)
    records.correct(Photo.objects.filter(pk=photo.pk), {"taken_at": timezone.now().isoformat()})
    records.update_photos(Photo.objects.filter(pk=photo.pk), is_confirmed=True)
    run_jobs()
    return photo


def import_list(client, campaign, content, name="list.csv", **fields):
    content = content.encode() if isinstance(content, str) else content
    file = SimpleUploadedFile(name, content)
    return client.post(api_url(campaign, "import/"), {"file": file, **fields})


def post(client, scope, path, **body):
    return client.post(api_url(scope, path), body, format="json")
