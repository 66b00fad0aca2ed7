"""Short ways to read and change a task's results in tests."""

from tests.support.web import api_url


def rows_of(feed):
    table = feed["photos"]
    return {row[0]: dict(zip(table["columns"], row, strict=True)) for row in table["rows"]}


def feed_of(client, task, since=None):
    response = client.get(api_url(task, "results/"), {"since": since} if since else {})
    assert response.status_code == 200, response.content
    return response.json()


def decide(client, task, ids, **values):
    return client.post(api_url(task, "decisions/"), {"ids": ids, **values}, format="json")


def twins(task):
    """The redundant photo and the pick that replaced it."""
    redundant = task.photos.get(outcome="redundant")
    return str(redundant.pk), str(redundant.replaced_by)
