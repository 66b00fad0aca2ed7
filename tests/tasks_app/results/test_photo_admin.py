from tests.support.web import photo_at, upload


def test_photos_are_found_by_their_volunteer(root, api, task, photos):
    upload(api, task, photo_at(135), "own.jpg")
    mei = task.photos.get(pk=photos["east"]).volunteer
    for words, count in [
        ("", 7),
        ("MÉI", 6),
        (mei.pk.hex[:6], 6),
        (mei.pk, 6),
        ("owner@example.org", 1),
    ]:
        page = root.get("/admin/tasks_app/photo/", {"q": words})
        assert page.context["cl"].result_count == count


def test_the_form_keeps_one_reference_for_a_task(root, task, photos):
    for name in ("east", "west"):
        root.post(f"/admin/tasks_app/photo/{photos[name]}/change/", {"is_reference": "on"})
    assert str(task.photos.get(is_reference=True).pk) == photos["west"]
