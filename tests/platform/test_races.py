"""Real requests race with deletions and with each other, on SQLite and on PostgreSQL."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from uuid import uuid4

import httpx

from harness import installs
from harness.flow import new_task, photo, rows_of
from harness.live import wait_for

LEFT = """
from tasks_app.models import Job, PendingFile, Photo
from tasks_app.services.base import files
from tasks_app.services.upkeep import orphans
stored = {name for each in ("originals", "previews", "pending") for name in files.walk(each)}
named = set(Photo.objects.values_list("original", flat=True))
print(len(stored - named) + PendingFile.objects.count() + Job.objects.exclude(kind="erase").count())
"""


def together(*calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return [each.result() for each in [pool.submit(call) for call in calls]]


@contextmanager
def volunteer_in(site, scope, **values):
    token = site.api.get(scope).json()["join_url"].split("/")[-2]
    with httpx.Client(base_url=site.server.url, timeout=120) as client:
        key = client.post("/api/v1/join/", json={"token": token, **values}).json()["key"]
        client.headers["Authorization"] = f"Volunteer {key}"
        yield client


def until_refused(call):
    """The status that ends a run of successes."""
    for number in range(2000):
        if not (response := call(number)).is_success:
            break
    return response.status_code


def wait_until_nothing_is_left(site):
    wait_for(lambda: site.server.shell(LEFT) == "0", pause=1)


def delete_under_way(site, task, delete, name="photo.jpg", **values):
    with volunteer_in(site, task, **values) as volunteer:

        def send(first, number):
            file = (name, photo(first + number))
            return volunteer.post(f"{task}photos/", files={"file": file})

        def ask_the_way(number):
            place = {"lat": 34 + (-1) ** number / 2000, "lon": 108}
            return volunteer.post(f"{task}guidance/", json=place)

        def delete_after_a_few():
            wait_for(lambda: len(rows_of(site.api, task)) >= 4, pause=0.02)
            return delete(volunteer).status_code

        senders = [partial(send, 0), partial(send, 5000), ask_the_way]
        return together(delete_after_a_few, *(partial(until_refused, each) for each in senders))


def test_a_photo_withdrawn_as_its_original_arrives_is_gone(site):
    task = new_task(site.api)
    with volunteer_in(site, task) as volunteer:
        for seed in range(12):
            form = {"id": str(uuid4())}
            volunteer.post(f"{task}records/", data=form, files={"head": photo(seed)})
            original = {"data": form | {"continues": True}, "files": {"file": photo(seed)}}
            sent, withdrawn = together(
                partial(volunteer.post, f"{task}photos/", **original),
                partial(volunteer.delete, f"/api/v1/photos/{form['id']}/"),
            )
            assert sent.status_code in (201, 404) and withdrawn.status_code == 204
    assert rows_of(site.api, task) == []
    wait_until_nothing_is_left(site)


def test_a_task_or_a_volunteer_is_deleted_among_uploads_and_guidance(site):
    for _ in range(3):
        task = new_task(site.api)
        statuses = delete_under_way(site, task, lambda _, task=task: site.api.delete(task))
        assert statuses == [204, 404, 404, 404]
        task = new_task(site.api)
        deleted, *ends = delete_under_way(site, task, lambda them: them.delete("/api/v1/me/"))
        assert deleted == 204 and set(ends) <= {401, 404}
        assert rows_of(site.api, task) == []
    wait_until_nothing_is_left(site)


def test_corrections_and_task_moves_do_not_deadlock(site):
    api = site.api
    campaign_id = api.post("/api/v1/campaigns/", json={"title": "Street"}).json()["id"]
    campaign = f"/api/v1/campaigns/{campaign_id}/"
    tasks = [new_task(api, campaign=campaign_id, lon=lon) for lon in (107.9996, 108.0004)]
    ids = [api.post(f"{campaign}photos/", files={"file": photo(n)}).json()["id"] for n in range(12)]

    def correct(number):
        body = {"ids": ids, "lat": 34.0003, "lon": 108 + (-1) ** number / 2000}
        return api.post(f"{campaign}corrections/", json=body)

    def move(task, step, number):
        return api.patch(task, json={"lon": 108 + step * (-1) ** number / 2500})

    def repeated(call):
        return {call(number).status_code for number in range(8)}

    calls = [correct, partial(move, tasks[0], 1), partial(move, tasks[1], -1)]
    assert together(*(partial(repeated, call) for call in calls)) == [{200}] * 3


def test_after_a_clean_stop_sqlites_files_hold_nothing_that_was_deleted(tmp_path):
    with installs.embedded(tmp_path) as site:
        kept, task = new_task(site.api), new_task(site.api)
        site.api.post(f"{kept}photos/", files={"file": ("still-here.jpg", photo(0))})
        names = {"name": "deleted-file.jpg", "nickname": "deleted-nickname"}
        delete_under_way(site, task, lambda them: them.delete("/api/v1/me/"), **names)
        site.server.process.send_signal(signal.SIGINT)
        assert site.server.process.wait(120) == 0
    stored = b"".join(each.read_bytes() for each in site.server.data.glob("*sqlite*"))
    assert b"still-here" in stored and b"deleted-" not in stored
