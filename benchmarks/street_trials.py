"""The parts of `benchmarks.streets`. Django must be set up before this is imported."""

import json
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from io import BytesIO
from itertools import islice
from uuid import uuid4

import numpy as np
import shapely
from django.contrib.auth.models import User
from django.db.models import F
from rest_framework.test import APIClient

from benchmarks.florence import Camera, Map, Truth
from benchmarks.photographers import COMPASS_ERROR_DEG, as_recorded, passers_by, surveyors
from selection import sectors
from selection.geo import turn_deg
from selection.sides import sides_of
from tasks_app.models import Campaign, Run, Task, Volunteer
from tasks_app.services.guiding import guidance
from tasks_app.services.photos import neighbours
from tasks_app.services.photos.sorting import Sorter, task_for
from tasks_app.services.targets import importing, lists

TARGETS, MANY_TARGETS = 200, 5000
AROUND = 900  # The targets, and the buildings round them that are none but hide things.
PHOTOS, VOLUNTEERS, TIMED_CALLS = 300, 8, 60
KNOWN_PHOTOS = 10_000
# "5 m of GPS error" may mean along each axis, or in all.
SIGMAS_M = {"5 m in all": 5 / 2**0.5, "5 m on each axis": 5.0}
BESIDE_A_WALL_M = 2.5  # A main wall stands for an outline with bays in it.


def as_list(town: Map, count: int, *, as_points: bool = False) -> bytes:
    shapes = town.buildings[:count]
    places = town.in_degrees(shapely.centroid(shapely.envelope(shapes)) if as_points else shapes)
    features = [
        {"geometry": json.loads(each), "properties": {"id": at, "storeys": at % 6}}
        for at, each in enumerate(shapely.to_geojson(places))
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()


def new_campaign() -> Campaign:
    return Campaign.objects.create(title="Florence", owner=User.objects.create(username=uuid4()))


def imported(content: bytes) -> Campaign:
    campaign = new_campaign()
    plan = importing.carry_out(campaign, lists.read(BytesIO(content)), campaign.owner)
    assert not plan.errors, plan.errors
    return campaign


def sorting(town: Map, seed: int) -> Iterator[str]:
    truth, noise = Truth(town.buildings[:AROUND]), np.random.default_rng(seed)
    crowds = {
        "passers-by": passers_by(town, truth, TARGETS, noise),
        "surveyors": surveyors(truth, town.buildings[:TARGETS], noise),
    }
    kinds = {"footprints": False, "points": True}
    tasks = {k: imported(as_list(town, TARGETS, as_points=v)).tasks.all() for k, v in kinds.items()}
    numbers = {pk: int(at) for pk, at in Task.objects.values_list("pk", "reference")}
    for crowd, cameras in crowds.items():
        shots = [(each, truth.shown(each)) for each in islice(cameras, PHOTOS)]
        glimpses = [truth.shown(camera, 0) for camera, _ in shots]
        for error, sigma_m in SIGMAS_M.items():
            records = [as_recorded(town, camera, noise, sigma_m) for camera, _ in shots]
            has_compass = np.array([each.heading_deg is not None for each in records])
            figures = []
            for kind in kinds:
                sorter = Sorter(tasks[kind])
                found = [numbers[sorter.likeliest(each, None)[0]] for each in records]
                glimpsed = np.mean([at in each for at, each in zip(found, glimpses, strict=True)])
                right = np.array([at in shown for at, (_, shown) in zip(found, shots, strict=True)])
                figures.append(
                    f"{kind} {right.mean():.1%} ({right[has_compass].mean():.0%} with a compass, "
                    f"{right[~has_compass].mean():.0%} without; {glimpsed:.0%} in the frame at all)"
                )
            yield f"{crowd}, {error}: {'; '.join(figures)}"


def ceiling(town: Map, seed: int) -> Iterator[str]:
    """A sorter that cheats: it knows thousands of the same passers-by, and what each shows."""
    truth, noise = Truth(town.buildings[:AROUND]), np.random.default_rng(seed)
    cameras = list(islice(passers_by(town, truth, TARGETS, noise), PHOTOS + KNOWN_PHOTOS))
    shows = np.zeros((len(cameras), AROUND), bool)
    for at, camera in enumerate(cameras):
        shows[at, list(truth.shown(camera))] = True
    places = np.array([each.xy for each in cameras[PHOTOS:]])
    headings_deg = np.array([each.heading_deg for each in cameras[PHOTOS:]])
    for error, sigma_m in SIGMAS_M.items():
        right = 0
        for at, camera in enumerate(cameras[:PHOTOS]):
            record = as_recorded(town, camera, noise, sigma_m)
            misfit = (((places - town.xy(*record.position)) / sigma_m) ** 2).sum(axis=1)
            if record.heading_deg is not None:
                misfit += (turn_deg(headings_deg, record.heading_deg) / COMPASS_ERROR_DEG) ** 2
            right += shows[at, (np.exp(-misfit / 2) @ shows[PHOTOS:, :TARGETS]).argmax()]
        yield f"passers-by, {error}: a sorter that knows the truth gets {right / PHOTOS:.1%}"


def crowd(town: Map, seed: int) -> Iterator[str]:
    """Each stands where they are sent and faces as told. Their phone's readings have the errors."""
    truth, noise = Truth(town.buildings[:TARGETS]), np.random.default_rng(seed)
    campaign = imported(as_list(town, TARGETS))
    starts = islice(passers_by(town, truth, TARGETS, noise), VOLUNTEERS)
    walking = {Volunteer.objects.create(): each.xy for each in starts}
    placed, cameras = defaultdict(list), []
    sorted_right = indoors = fitting = 0
    while walking and len(cameras) < 20 * TARGETS:
        stops = {}
        for volunteer, place in list(walking.items()):
            fix = town.lat_lon(*(place + noise.normal(0, 5, 2)))
            if route := guidance.guide(volunteer, campaign, fix).route:
                stops[volunteer] = route[0]
                indoors += any(_enters_a_building(town, truth, each) for each in route)
            else:
                del walking[volunteer]
        for volunteer, stop in stops.items():
            camera = Camera(town.xy(*stop.spot.point), stop.spot.heading_deg)
            record = as_recorded(town, camera, noise, 5)
            task = task_for(campaign, record, guided_to=str(stop.errand.needs.task.pk))
            sorted_right += int(task.reference) in truth.shown(camera)
            fitting += stop.spot.fits
            _count(task, record, placed[task.pk])
            walking[volunteer] = camera.xy
            cameras.append(camera)
    walls, counted, shown = _reachable_walls(town, truth, campaign, placed, cameras)
    yield (
        f"guided: {len(cameras)} photos for {walls} reachable walls, {len(cameras) / walls:.2f} a "
        f"wall; {counted} count as covered and {shown} are really shown; {sorted_right} photos "
        f"reach a building that they show; {fitting} fit their wall; {indoors} ways go indoors"
    )


def _enters_a_building(town: Map, truth: Truth, stop) -> bool:
    corners = [town.xy(*each) for each in (stop.way.corners[0], *stop.way.corners)]
    steps = shapely.get_coordinates(shapely.LineString(corners).segmentize(0.2))
    return bool((truth.building_at(np.vstack([steps, town.xy(*stop.spot.point)])) >= 0).any())


def _count(task: Task, record, placements: list) -> None:
    """Stands in for a run that finds every picture sound."""
    spec = replace(task.spec(), neighbours=neighbours.footprints_near(task))
    placements.append((sectors.place(record, spec), True))
    states = [
        {"band": 0, "sector": each.sector, "state": each.state, "photos": each.photos}
        for each in sectors.coverage(placements, spec)
    ]
    run = Run.objects.create(task=task, state="finished", revision=task.revision, coverage=states)
    Task.objects.filter(pk=task.pk).update(current_run=run)


def _reachable_walls(town, truth, campaign, placed, cameras) -> tuple[int, int, int]:
    """How many walls have street before most of them, how many count, and how many are shown.

    A wall is shown if one photo has a third of it, or it fills a third of one photo.
    """
    frames = [truth.frame(each) for each in cameras]
    met, where = (np.array(each) for each in zip(*frames, strict=True))
    walls = counted = shown = 0
    for task in campaign.tasks.all():
        sides, covered = sides_of(task.spec()), {s for p, _ in placed[task.pk] for s in p.sectors}
        for side in sides:
            start, end = (town.xy(*sides.plane.point(*each)) for each in (side.start, side.end))
            along = (end - start) / side.length_m
            outward = np.array([-along[1], along[0]])
            if truth.is_reachable(np.linspace(start, end, 20) + 1.5 * outward).mean() <= 0.5:
                continue
            along_m, off_m = (where - start) @ along, (where - start) @ outward
            hits = (met == int(task.reference)) & (abs(off_m) < BESIDE_A_WALL_M)
            hits &= (along_m > 0) & (along_m < side.length_m)
            hits &= np.array([(each.xy - start) @ outward > 0 for each in cameras])[:, None]
            seen_m = along_m.max(1, where=hits, initial=0) - along_m.min(1, where=hits, initial=1e9)
            walls += 1
            counted += side.sector in covered
            shown += bool(((seen_m > side.length_m / 3) | (hits.mean(1) > 1 / 3)).any())
    return walls, counted, shown


def speed(town: Map, seed: int) -> Iterator[str]:
    """Import and guidance are whole HTTP requests, answered in this process."""
    campaign, team, noise = new_campaign(), APIClient(), np.random.default_rng(seed)
    team.force_login(campaign.owner)
    url = f"/api/v1/campaigns/{campaign.pk}/"

    def send(content: bytes, **fields: str) -> None:
        answer = team.post(f"{url}import/", {"file": BytesIO(content), **fields})
        assert answer.status_code == 200, answer.content[:500]

    send(as_list(town, 1), preview="true")  # Loads the time zones.
    content = as_list(town, MANY_TARGETS)
    yield _timed(f"import of {MANY_TARGETS:,} footprints", [lambda: send(content)])
    truth = Truth(town.buildings[:AROUND])
    cameras = islice(passers_by(town, truth, AROUND, noise), TIMED_CALLS)
    records = [as_recorded(town, each, noise, 5) for each in cameras]
    yield _timed("sorting", [lambda each=each: task_for(campaign, each) for each in records])
    phone = APIClient()
    phone.post("/api/v1/join/", {"token": campaign.join_token})

    def ask(record) -> None:
        answer = phone.post(f"{url}guidance/", {"lat": record.lat, "lon": record.lon})
        assert answer.json()["route"], answer.content[:500]

    calls = [lambda each=each: ask(each) for each in records]
    yield _timed("guidance, each from a new place", calls)
    for task in campaign.tasks.filter(reference__regex=r"[1-9]$"):
        states = [{"band": 0, "state": "covered", "photos": 1}] * task.side_count
        run = Run.objects.create(task=task, state="finished", coverage=states)
        Task.objects.filter(pk=task.pk).update(current_run=run, revision=F("settled_revision"))
    yield _timed("guidance, with nine in ten covered", calls)


def _timed(name: str, calls: list[Callable[[], object]]) -> str:
    walls, cpus = [], []
    for call in calls:
        wall, cpu = time.perf_counter(), time.process_time()
        call()
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (time.process_time() - cpu))
    worst = f"; nine in ten under {np.percentile(cpus, 90):,.0f} ms of CPU" * (len(calls) > 1)
    return (
        f"{name}: {statistics.median(walls):,.0f} ms ({statistics.median(cpus):,.0f} of CPU){worst}"
    )
