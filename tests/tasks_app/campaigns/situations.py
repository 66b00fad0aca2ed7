"""A form, and findings and pictures, for tests of the board, the report, exports and layers."""

from uuid import uuid4

from tasks_app.models import Photo
from tests.support.web import run_jobs
from tests.tasks_app.campaigns.builders import post, shoot

GRADE = {
    "key": "grade",
    "label": "Damage",
    "kind": "choice",
    "choices": ["None", "Minor", "Destroyed"],
    "colours": {"Destroyed": "#d55e00"},
}
FORM = [
    GRADE,
    {"key": "people", "label": "People inside", "kind": "number"},
    {"key": "hazards", "label": "Hazards", "kind": "several", "choices": ["Gas", "Fire"]},
    {"key": "safe", "label": "Safe to enter", "kind": "yes_no"},
    {"key": "remark", "label": "Remark", "kind": "text"},
]


def answer(client, task, answers, **values):
    response = post(client, task, "findings/", id=str(uuid4()), answers=answers, **values)
    assert response.status_code == 201, response.content


def pick(client, task, bearing_deg=0, **tags):
    """A selected photo, with its pictures."""
    photo = shoot(client, task, task, bearing_deg, **tags)
    run_jobs()
    return Photo.objects.get(pk=photo.pk, outcome="selected")
