from tasks_app.models import Photo
from tasks_app.services.flows.demo import ensure_street
from tasks_app.services.results.progress import count_volunteers
from tests.support.web import client_of, volunteer_in


def test_the_demo_street_is_made_once_and_its_photos_reach_their_houses(db):
    share = ensure_street()
    assert ensure_street() == share and client_of().get(share.get_absolute_url()).status_code == 200
    found = {
        task.title: (len(task.party_walls), task.photos.count())
        for task in share.campaign.tasks.all()
    }
    assert (found["3 Market Street"], found["Market hall"]) == ((2, 6), (1, 3))
    assert not Photo.objects.filter(task=None).exists()

    assert count_volunteers(share.campaign) == 6
    house = share.campaign.tasks.first()
    volunteer_in(house)
    house.participations.create(volunteer=share.campaign.participations.first().volunteer)
    assert count_volunteers(share.campaign) == 7
