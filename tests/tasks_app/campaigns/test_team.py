import pytest
from django.contrib.auth.models import User

from tasks_app.models import SiteSettings
from tests.support.web import api_url, client_of, make_user
from tests.tasks_app.campaigns.builders import post, teammate

SIGN_UP = {"username": "newcomer", "password1": "a long password"}


def roles(client, campaign):
    team = client.get(api_url(campaign, "team/")).json()
    return {each["username"]: each["role"] for each in team["teammates"]}


def test_a_teammate_is_added_changed_and_removed(api, campaign):
    user = make_user("Surveyor")
    assert post(api, campaign, "team/", username="surveyor", role="viewer").status_code == 200
    post(api, campaign, "team/", username="Surveyor", role="editor")
    assert roles(api, campaign) == {"owner": "owner", "Surveyor": "editor"}
    assert api.delete(api_url(campaign, f"team/{user.pk}/")).status_code == 204
    assert client_of(user).get(api_url(campaign)).status_code == 404


def test_an_unknown_name_says_what_to_do(api, campaign):
    response = post(api, campaign, "team/", username="nobody", role="viewer")
    assert response.status_code == 400
    assert "invitation" in response.json()["detail"]


def test_only_owners_manage_the_team_but_anyone_may_leave(api, campaign):
    editor, _ = teammate(campaign, "editor"), teammate(campaign, "viewer")
    ids = dict(User.objects.values_list("username", "pk"))
    post(api, campaign, "invitations/", role="owner")
    assert editor.get(api_url(campaign, "team/")).json()["invitations"] == []
    assert post(editor, campaign, "team/", username="editor", role="owner").status_code == 403
    assert post(editor, campaign, "invitations/", role="owner").status_code == 403
    assert editor.delete(api_url(campaign, f"team/{ids['viewer']}/")).status_code == 403
    assert editor.delete(api_url(campaign, f"team/{ids['editor']}/")).status_code == 204


def test_the_founder_stays_owner(owner, campaign):
    partner = teammate(campaign, "owner", "partner")
    assert post(partner, campaign, "team/", username="owner", role="viewer").status_code == 400
    assert partner.delete(api_url(campaign, f"team/{owner.pk}/")).status_code == 400


@pytest.mark.parametrize("is_removed", [True, False])
def test_a_former_owner_cannot_come_back_by_a_link(api, campaign, is_removed):
    partner = teammate(campaign, "owner", "partner")
    kept = post(partner, campaign, "invitations/", role="owner").json()["url"]
    if is_removed:
        api.delete(api_url(campaign, f"team/{campaign.memberships.get().user_id}/"))
    else:
        post(api, campaign, "team/", username="partner", role="viewer")
    assert partner.post(kept).status_code == 404


def test_a_link_works_once_and_can_be_revoked(api, campaign):
    used, revoked = (post(api, campaign, "invitations/", role="editor").json() for _ in range(2))
    api.delete(api_url(campaign, f"invitations/{revoked['id']}/"))
    first, second = client_of(make_user("first")), client_of(make_user("second"))
    assert first.post(used["url"]).status_code == 302
    assert [second.post(each["url"]).status_code for each in (used, revoked)] == [404, 404]
    assert roles(api, campaign) == {"owner": "owner", "first": "editor"}


@pytest.mark.parametrize(
    ("by_admin", "site", "gets_account"),
    [
        (False, {}, True),
        (False, {"owners_invite": False}, False),
        (True, {"owners_invite": False}, True),
        (False, {"owners_invite": False, "open_signup": True}, True),
    ],
)
def test_a_link_makes_an_account_unless_an_admin_says_no(
    api, campaign, by_admin, site, gets_account
):
    SiteSettings.objects.create(**site)
    inviter = client_of(make_user("admin", is_superuser=True)) if by_admin else api
    assert inviter.get(api_url(campaign, "team/")).json()["invites_newcomers"] == gets_account
    visitor = client_of()
    visitor.get(post(inviter, campaign, "invitations/", role="editor").json()["url"])
    visitor.post("/accounts/signup/", SIGN_UP)
    assert User.objects.filter(username="newcomer").exists() == gets_account
    assert roles(api, campaign).get("newcomer") == ("editor" if gets_account else None)


def test_an_invitation_sent_twice_is_made_once(api, campaign):
    for submission in ("first", "first", "second"):
        api.post(api_url(campaign, "invitations/"), headers={"X-Submission": submission})
    assert campaign.invitations.count() == 2


@pytest.mark.parametrize(("role", "links_left"), [("owner", 1), ("viewer", 0)])
def test_an_owner_demoted_in_the_admin_cannot_return_by_a_link(
    admin_client, api, campaign, role, links_left
):
    member = campaign.memberships.create(user=make_user("second"), role="owner")
    campaign.invitations.create(role="owner")
    page = admin_client.get(f"/admin/tasks_app/campaign/{campaign.pk}/change/")
    form = page.context["adminform"].form
    fields = {each.name: each.value() for each in form if each.value() is not None}
    row = {"id": member.pk, "user": member.user_id, "role": role}
    fields |= {f"memberships-0-{name}": value for name, value in row.items()}
    fields |= {"memberships-TOTAL_FORMS": 1, "memberships-INITIAL_FORMS": 1}
    assert admin_client.post(page.request["PATH_INFO"], fields).status_code == 302
    assert campaign.invitations.count() == links_left
