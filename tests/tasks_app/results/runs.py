"""Runs with a given outcome, for tests of what is shown of them."""

from itertools import product

from tasks_app.models import Photo, Run, Task


def finish_run(task, states, *picks):
    """Stores what a run would, with a selected photo for each of `picks`."""
    photos = [Photo.objects.create(task=task, outcome="selected", **each) for each in picks]
    places = product(range(task.height_bands), range(len(states) // task.height_bands))
    coverage = [
        {"band": band, "sector": sector, "state": state, "photos": int(state != "missing")}
        for (band, sector), state in zip(places, states, strict=True)
    ]
    ids = [str(photo.pk) for photo in photos]
    run = Run.objects.create(task=task, state="finished", coverage=coverage, picks=ids)
    Task.objects.filter(pk=task.pk).update(current_run=run)
    task.refresh_from_db()
