from uuid import uuid4

from selection.geo import destination
from tasks_app.models import Finding, Notice, Photo, PhotoNote, Proposal, Task
from tests.support.web import TARGET, api_url, photo_at, run_jobs, upload
from tests.tasks_app.findings.builders import assessment, post

SHED = destination(TARGET, 90, 900)
PLACE = {"title": "Shed", "lat": SHED[0], "lon": SHED[1]}


def decide(client, campaign, proposal_id, **values):
    return client.put(api_url(campaign, f"proposals/{proposal_id}/"), values, "json")


def test_a_note_may_come_before_its_photo_and_goes_with_it(house, api, volunteer):
    note = {"id": str(uuid4()), "photo": str(uuid4()), "text": "Crack by the door"}
    sent = [post(volunteer, house.campaign, "notes/", **note).status_code for _ in range(2)]
    assert sent == [201, 200]
    upload(volunteer, house.campaign, photo_at(0), id=note["photo"])
    run_jobs()
    assert post(api, house, "notes/", photo=note["photo"], text="Here", x=0, y=1).status_code == 201
    (photo,) = api.get(api_url(house, "assessment/")).json()["photos"]
    assert [(each["author"], each["text"], each["x"]) for each in photo["notes"]] == [
        ("First", "Crack by the door", None),
        ("owner", "Here", 0),
    ]
    assert len(volunteer.get(api_url(house, "notes/")).json()["results"]) == 1
    volunteer.delete(f"/api/v1/photos/{note['photo']}/")
    assert not PhotoNote.objects.exists()


def test_what_is_said_of_a_duplicate_goes_to_the_photo_that_is_kept(
    house, api, volunteer, neighbour
):
    kept, copy = upload(neighbour, house, photo_at(0)).json()["id"], str(uuid4())
    note = {"id": str(uuid4()), "photo": copy, "text": "Crack by the door"}
    post(volunteer, house, "notes/", **note)
    post(volunteer, house, "findings/", note="See the photo", photos=[copy])
    assert upload(volunteer, house, photo_at(0), id=copy).status_code == 200
    assert post(volunteer, house, "notes/", **note).status_code == 200
    run_jobs()
    shown = api.get(api_url(house, "assessment/")).json()
    assert [each["text"] for each in shown["photos"][0]["notes"]] == [note["text"]]
    assert shown["findings"][0]["photos"] == [kept]


def test_a_note_is_refused_on_anothers_photo_or_with_half_a_spot(house, api, volunteer, neighbour):
    photo = upload(volunteer, house, photo_at(0)).json()["id"]
    assert post(neighbour, house, "notes/", photo=photo, text="Mine").status_code == 404
    for spot in ({"x": 0.5}, {"x": 0.5, "y": 1.1}):
        assert post(api, house, "notes/", photo=photo, text="Here", **spot).status_code == 400


def test_an_accepted_place_gets_its_answers_and_its_volunteers_photos(
    house, api, volunteer, neighbour
):
    campaign = house.campaign
    first, later, others = (
        upload(client, campaign, photo_at(side)).json()["id"]
        for side, client in enumerate([volunteer, volunteer, neighbour])
    )
    body = {"id": str(uuid4()), **PLACE, "answers": {"grade": "Major"}, "photos": [first, others]}
    assert post(volunteer, campaign, "proposals/", **body).status_code == 201
    assert neighbour.get(api_url(campaign, "proposals/")).json()["results"] == []
    assert decide(api, campaign, body["id"], accept=False).json()["state"] == "declined"
    answers = [
        decide(api, campaign, body["id"], accept=True, title="Barn").json() for _ in range(2)
    ]
    barn = Task.objects.get(title="Barn")
    assert [each["task"] for each in answers] == [str(barn.pk)] * 2
    assert (barn.questions, assessment(barn).answers) == (house.questions, {"grade": "Major"})
    again = post(volunteer, campaign, "proposals/", **body | {"photos": [later]})
    assert (again.status_code, again.json()["state"]) == (200, "accepted")
    assert {str(each.pk) for each in Photo.objects.filter(task=barn)} == {first, later}
    assert decide(api, campaign, body["id"], accept=False).status_code == 409
    api.delete(f"/api/v1/findings/{body['id']}/")
    assert post(volunteer, campaign, "proposals/", **body).status_code == 200
    assert post(neighbour, campaign, "proposals/", **body).status_code == 409


def test_only_an_urgent_report_may_lack_a_position(campaign, api, volunteer):
    assert post(volunteer, campaign, "proposals/", title="Shed").status_code == 400
    sent = post(volunteer, campaign, "proposals/", urgent=True, note="Smoke").json()
    assert "> Smoke" in Notice.objects.get().body
    assert decide(api, campaign, sent["id"], accept=True).status_code == 400
    accepted = decide(api, campaign, sent["id"], accept=True, **PLACE).json()
    assert assessment(accepted["task"]).is_urgent


def test_a_volunteer_withdraws_a_place(campaign, volunteer):
    sent = post(volunteer, campaign, "proposals/", **PLACE).json()
    assert volunteer.delete(f"/api/v1/findings/{sent['id']}/").status_code == 204
    assert not Proposal.objects.exists()
    assert not Finding.objects.exists()
