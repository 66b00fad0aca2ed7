from tasks_app.models import Assessment, Membership
from tests.support.web import api_url, client_of, make_user

GRADE = {"key": "grade", "label": "Damage", "kind": "choice", "choices": ["None", "Minor", "Major"]}
FORM = [
    GRADE,
    {"key": "hazards", "label": "Hazards", "kind": "several", "choices": ["Gas", "Wires"]},
    {"key": "lived_in", "label": "Lived in?", "kind": "yes_no"},
    {"key": "depth", "label": "Water depth", "kind": "number"},
    {"key": "remarks", "label": "Remarks", "kind": "text"},
]


def post(client, scope, path, **values):
    return client.post(api_url(scope, path), values, format="json")


def say(client, task, *, made_at=None, **answers):
    """Sends a finding that must be taken."""
    times = {"made_at": made_at} if made_at else {}
    response = post(client, task, "findings/", answers=answers, **times)
    assert response.status_code == 201, response.content
    return response.json()


def set_form(client, scope, questions, **options):
    return client.put(api_url(scope, "questions/"), {"questions": questions, **options}, "json")


def assessment(task):
    return Assessment.objects.get(task=task)


def teammate(campaign, role, name=None):
    user = make_user(name or role)
    Membership.objects.create(campaign=campaign, user=user, role=role)
    return client_of(user)
