import pytest

from tests.support.web import client_of, make_user, photo_at, upload


@pytest.fixture
def admin(db):
    return client_of(make_user("admin", is_staff=True, is_superuser=True))


def test_photos_are_found_by_their_volunteer(admin, api, task, photos):
    upload(api, task, photo_at(135), "own.jpg")
    mei = task.photos.get(pk=photos["east"]).volunteer
    for words, count in [
        ("", 7),
        ("MÉI", 6),
        (mei.pk.hex[:6], 6),
        (mei.pk, 6),
        ("owner@example.org", 1),
    ]:
        page = admin.get("/admin/tasks_app/photo/", {"q": words})
        assert page.context["cl"].result_count == count


def test_the_form_keeps_one_reference_for_a_task(admin, task, photos):
    for name in ("east", "west"):
        admin.post(f"/admin/tasks_app/photo/{photos[name]}/change/", {"is_reference": "on"})
    assert str(task.photos.get(is_reference=True).pk) == photos["west"]
