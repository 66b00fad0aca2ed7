"""The demo: simulated crowds, sent through the same intake and workers as any other."""

from collections.abc import Iterable
from io import BytesIO
from uuid import uuid4, uuid5

from django.db import transaction
from django.db.models import Q

from tasks_app.access import Scope, photos_in, scope_field
from tasks_app.models import Campaign, Participation, Task, Volunteer
from tasks_app.models.campaign import CampaignShare
from tasks_app.models.photo import BlurState
from tasks_app.services import tasks
from tasks_app.services.campaigns import editing, sharing
from tasks_app.services.guiding import keep_out
from tasks_app.services.photos import intake, records

PHOTOS = 64
VOLUNTEERS = 6
EMPTY_SECTORS = (7,)
NOTHING_IS_REAL = "A simulated crowd photographed {}. Nothing here is real."
HOUSE_PREFIX = "MS-"
_IS_A_HOUSE = Q(reference__startswith=HOUSE_PREFIX)


def ensure_demo() -> Task:
    """Carries on where an interrupted start left off. Publishing the photos is the last step."""
    task = Task.objects.filter(is_simulated=True).exclude(_IS_A_HOUSE).first()
    if task and task.publish_photos:
        return task
    from selection.simulation import simulate_crowd

    crowd = simulate_crowd(PHOTOS, missing_sectors=EMPTY_SECTORS)
    task = task or tasks.publish(
        **crowd.task.to_json() | {"starts_at": crowd.task.starts_at, "ends_at": None},
        title="Town hall (simulated)",
        description=NOTHING_IS_REAL.format("a rendered building"),
        is_public=True,
        is_simulated=True,
    )
    _send(task, ((shot.name, shot.jpeg) for shot in crowd.shots))
    return tasks.edit(task, {"publish_photos": True})


def ensure_street() -> CampaignShare:
    """The link to a campaign of footprints. As with the task, sharing it is the last step."""
    houses = Task.objects.filter(_IS_A_HOUSE, is_simulated=True)
    campaign = Campaign.objects.filter(pk__in=houses.values("campaign")).first()
    if share := campaign and sharing.link_of(campaign):
        return share
    from selection.simulation.street import street_photos

    campaign = campaign or _new_street()
    _send(campaign, street_photos())
    return sharing.share(campaign, answers=())


@transaction.atomic
def _new_street() -> Campaign:
    from selection.simulation import street

    description = NOTHING_IS_REAL.format("a rendered street")
    campaign = editing.create(title="Market Street (simulated)", description=description)
    for number, (title, box) in enumerate(street.HOUSES.items(), 1):
        tasks.publish(
            campaign=campaign,
            reference=f"{HOUSE_PREFIX}{number}",
            title=title,
            description=description,
            shape=street.polygon_of(box),
            attributes={"storeys": 2},
            is_simulated=True,
        )
    cordon = {"label": "Fallen power line", "shape": street.polygon_of(street.CORDON)}
    keep_out.add(campaign, uuid4(), cordon)
    return campaign


def _send(scope: Scope, files: Iterable[tuple[str, bytes]]) -> None:
    volunteers = [
        Volunteer.objects.get_or_create(
            id=uuid5(scope.pk, f"volunteer {number}"), nickname=f"Simulated volunteer {number + 1}"
        )[0]
        for number in range(VOLUNTEERS)
    ]
    for volunteer in volunteers:
        Participation.objects.get_or_create(volunteer=volunteer, **scope_field(scope))
    for number, (name, content) in enumerate(files):
        submission = intake.Submission(scope, volunteers[number % VOLUNTEERS], name, by_team=True)
        intake.receive_original(submission, BytesIO(content))
    sent = photos_in(scope).filter(volunteer__in=volunteers)
    # Rendered photos have nobody in them to blur.
    records.update_photos(sent, is_approved=True, blur_state=BlurState.CHECKED)
