"""Photos that are in doubt together are settled together."""

import pytest

from tasks_app.services.base import indexes
from tests.support.web import api_url, photo_at, run_jobs, upload, volunteer_in
from tests.tasks_app.results.groups import NEIGHBOURS, crowd_and_neighbours
from tests.tasks_app.results.pages import decide, feed_of, rows_of


@pytest.fixture
def volunteer(task):
    volunteer = volunteer_in(task)
    for name, content, reading in crowd_and_neighbours():
        upload(volunteer, task, content, name, browser=reading)
    run_jobs()
    return volunteer


def grouped(api, task):
    return {pk: row for pk, row in rows_of(feed_of(api, task)).items() if row["group"]}


def test_the_engine_is_told_who_sent_each_photo(api, task):
    sent = [
        upload(each, task, photo_at(side)).json()
        for side, each in enumerate([api, volunteer_in(task)])
    ]
    senders = {each.id: each.sender for each in indexes.engine_photos(task.photos.all())}
    assert senders == {each["id"]: each["volunteer"] for each in sent}


def test_one_decision_settles_a_group_and_one_undo_brings_it_back(api, task, volunteer):
    group = grouped(api, task)
    assert {(row["file"], row["awaits_review"]) for row in group.values()} == {
        (name, True) for name in NEIGHBOURS
    }
    assert {row["group"] for row in group.values()} in [{pk} for pk in group]
    theirs = volunteer.get(api_url(task, "photos/")).json()["results"]
    assert {each["group"] for each in theirs} == {None}

    for values in ({"is_confirmed": True}, {"decision": "overrule"}, {"is_excluded": True}):
        [undo] = decide(api, task, list(group), **values).json()["undo"]
        run_jobs()
        rows = rows_of(feed_of(api, task))
        assert not any(row["group"] or row["awaits_review"] for row in rows.values())
        assert {rows[pk]["outcome"] == "rejected" for pk in group} == {"is_excluded" in values}
        decide(api, task, **undo)
        run_jobs()
        assert grouped(api, task) == group
