"""The board's other calls, sharing a campaign, and the live layers."""

from tasks_app.models import Photo
from tasks_app.models.campaign import CampaignShare, LayerKey
from tasks_app.services.campaigns import layer_keys
from tests.tasks_app.access.rules import EVERYONE, LINK_HOLDERS, OWNER, TEAM, USERS, page

RULES = {
    "campaign-share": {"GET": TEAM},
    "api-board-places": {"GET": TEAM},
    "api-board-sides": {"GET": TEAM},
    "api-campaign-share": dict.fromkeys(["GET", "POST", "PATCH", "DELETE"], OWNER),
    "api-daily-report": {"GET": TEAM, "PUT": TEAM},
    "api-layer-keys": page(TEAM),
    "api-layer-key": {"DELETE": OWNER | {"viewer"}},  # The viewer made it.
    "situation": {"GET": LINK_HOLDERS},
    "api-situation": {"GET": LINK_HOLDERS},
    **{
        f"api-{name}": {"GET": LINK_HOLDERS}
        for name in (
            "situation-places",
            "situation-photos",
            "situation-thumbnail",
            "situation-large",
        )
    },
    "api-signed-thumbnail": {"GET": LINK_HOLDERS},
    "api-signed-large": {"GET": LINK_HOLDERS},
    # Any account may ask, and gets only its own tasks.
    "api-ogc": {"GET": USERS},
    **{
        f"api-ogc-{name}": {"GET": USERS}
        for name in ("collections", "collection", "columns", "items")
    },
    "api-ogc-item": {"GET": TEAM},
    "api-ogc-definition": {"GET": EVERYONE},
    "api-ogc-conformance": {"GET": EVERYONE},
}


def furnish(world, campaign, task):
    viewer = campaign.memberships.get(user__username="viewer").user
    key = LayerKey.objects.create(campaign=campaign, user=viewer)
    photo = Photo.objects.get(pk=world.values["photo_id"])
    world.values |= {
        "key_id": key.pk,
        "picture_id": photo.pk,
        "collection": "tasks",
        "feature_id": task.pk,
    }
    world.tokens["situation"] = CampaignShare.objects.create(campaign=campaign).token
    world.tokens["signed"] = layer_keys.signature(key, photo.pk)
