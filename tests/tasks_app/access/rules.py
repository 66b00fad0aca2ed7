"""Who may use each URL, by its name. The walk fails for a URL or a method that is missing here.

The task is private and in a campaign, and the photo and the upload are the volunteer's own. The
blocked volunteer and the removed editor ask for the ones that they themselves sent earlier.
"""

OWNER = {"owner"}
EDITORS = OWNER | {"editor"}
TEAM = EDITORS | {"viewer"}
SENDERS = EDITORS | {"volunteer"}
BLOCKED = {"blocked volunteer"}
INSIDERS = TEAM | {"volunteer"} | BLOCKED
USERS = TEAM | {"other requester", "removed editor"}
KNOWN = USERS | {"volunteer", "other volunteer"} | BLOCKED
EVERYONE = KNOWN | {"stranger"}
SENDER = {"volunteer"}
# The secret in the URL is the permission; the walk also tries a wrong one.
LINK_HOLDERS = EVERYONE


def page(allowed):
    return {"GET": allowed, "POST": allowed}


RULES = {
    **dict.fromkeys(
        [
            "home",
            "explore",
            "healthz",
            "readyz",
            "schema",
            "api-docs",
            "api-explore",
            "words",
            "set_language",
            "volunteer-worker",
            "app-icon-192",
            "app-icon-512",
        ],
        page(EVERYONE),
    ),
    **dict.fromkeys(
        [
            "invite",
            "join",
            "join-manifest",
            "shared",
            "api-shared-results",
            "api-shared-graph",
            "api-shared-history",
            "api-shared-published-photo",
            "api-shared-matches",
            "api-shared-thumbnail",
            "api-shared-large",
        ],
        page(LINK_HOLDERS),
    ),
    "account": page(USERS),
    "confirm-address": page(USERS),
    "task-new": page(USERS),
    "campaign-new": page(USERS),
    "api-join": {"POST": EVERYONE},
    "api-me": {"GET": KNOWN, "DELETE": KNOWN - USERS},
    "api-layout": page(USERS),
    "api-tasks": page(USERS),
    "api-campaigns": page(USERS),
    # A task
    "task": {"GET": INSIDERS},
    "task-edit": page(EDITORS),
    "task-invite": page(EDITORS),
    "task-report": {"GET": TEAM},
    "api-task": {"GET": INSIDERS, "PATCH": EDITORS, "DELETE": OWNER},
    "api-coverage": {"GET": INSIDERS},
    "api-selection": {"GET": TEAM},
    "api-runs": {"GET": TEAM, "POST": EDITORS},
    "api-task-results": {"GET": TEAM},
    "api-task-graph": {"GET": TEAM},
    "api-task-history": {"GET": TEAM},
    "api-task-published-photo": {"GET": TEAM},
    "api-task-matches": {"GET": TEAM},
    "api-decisions": {"POST": EDITORS},
    "api-share": {"GET": EDITORS, "POST": EDITORS, "PUT": EDITORS, "DELETE": EDITORS},
    "api-volunteers": {"GET": TEAM},
    "api-block": {"PUT": EDITORS},
    # A task or a campaign
    **{
        name.format(kind): rule
        for kind in ("task", "campaign")
        for name, rule in {
            "{}-contribute": {"GET": SENDERS | BLOCKED},
            "{}-contribute-manifest": {"GET": SENDERS | BLOCKED},
            "api-{}-photos": {"GET": INSIDERS, "POST": SENDERS},
            "api-{}-records": {"POST": SENDERS},
            "api-{}-sidecars": {"POST": SENDERS},
            "api-{}-uploads": {"POST": SENDERS},
            "api-{}-corrections": {"POST": INSIDERS - BLOCKED},
            "api-{}-mine": {"GET": INSIDERS},
            "api-{}-guidance": {"GET": SENDERS, "POST": SENDERS, "DELETE": SENDERS},
            "api-{}-export": {"GET": TEAM},
        }.items()
    },
    # A campaign
    "campaign-board": {"GET": TEAM},
    "campaign-tray": {"GET": TEAM},
    "campaign-team": {"GET": TEAM},
    "campaign-report": {"GET": TEAM},
    "campaign-import": {"GET": EDITORS},
    "campaign-edit": page(EDITORS),
    "campaign-invite": page(EDITORS),
    "api-campaign": {"GET": TEAM, "PATCH": EDITORS, "DELETE": OWNER},
    "api-apply-defaults": {"POST": EDITORS},
    "api-import": {"POST": EDITORS},
    "api-campaign-progress": {"GET": TEAM},
    "api-tray": {"GET": TEAM},
    "api-assignments": {"POST": EDITORS},
    "api-team": {"GET": TEAM, "POST": OWNER},
    "api-teammate": {"DELETE": OWNER},
    "api-invitations": page(OWNER),
    "api-invitation": {"DELETE": OWNER},
    # A photo, and an upload under way
    "api-photo": {"GET": INSIDERS, "PATCH": SENDERS, "DELETE": SENDERS | BLOCKED},
    "api-original": {"GET": INSIDERS},
    "api-thumbnail": {"GET": INSIDERS},
    "api-large": {"GET": INSIDERS},
    "api-preview": {"PUT": SENDER},
    "api-upload": {"GET": SENDER | BLOCKED, "PATCH": SENDER, "DELETE": SENDER | BLOCKED},
}
