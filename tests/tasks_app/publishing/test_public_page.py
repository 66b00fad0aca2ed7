import re

from django.urls import reverse

from tasks_app.models import Photo
from tasks_app.urls import urlpatterns
from tests.support.web import api_url, client_of
from tests.tasks_app.results.pages import decide


def test_it_shows_the_latest_pick_first_with_credits_and_a_link_preview(api, station, post):
    stranger = client_of()
    assert "og:image" not in stranger.get(post.page).text
    decide(api, station, post.ids, is_approved=True)
    text = stranger.get(post.page).text
    assert re.findall(r'<a href="[^"]*/photos/([^/]+)/large/"', text) == post.ids[::-1]
    assert re.search(r"Mei .*CC BY 4.0", text)
    preview = re.search(r'og:image" content="(http://[^"]+)"', text)[1]
    assert post.ids[1] in preview
    assert stranger.get(preview).headers["Content-Type"] == "image/jpeg"
    assert station.join_token not in text
    assert "contribute/" not in text

    api.patch(api_url(station), {"is_public": True, "publish_photos": True}, format="json")
    for page in (post.page, f"{post.page}embed/", station.get_absolute_url()):
        text = stranger.get(page).text
        assert f"/tasks/{station.pk}/contribute/" in text
        assert 'id="gallery"' in text


def test_a_pick_comes_before_a_later_photo_that_was_not_picked(api, station, post):
    decide(api, station, post.ids, is_approved=True)
    Photo.objects.filter(pk=post.ids[1]).update(rank=None)
    text = client_of().get(post.page).text
    assert re.findall(r'<a href="[^"]*/photos/([^/]+)/large/"', text) == post.ids


def test_only_the_embed_may_be_framed_until_the_link_is_revoked(api, station, post):
    values = {"token": post.page.split("/")[2], "task_id": station.pk, "station_id": station.pk}

    def framable():
        names = []
        for pattern in urlpatterns:
            if (needed := pattern.pattern.converters.keys()) <= values.keys():
                url = reverse(pattern.name, kwargs={name: values[name] for name in needed})
                headers = api.get(url).headers
                is_barred = "frame-ancestors 'none'" in headers["Content-Security-Policy"]
                assert is_barred == (headers.get("X-Frame-Options") == "DENY")
                names += [] if is_barred else [pattern.name]
        return names

    assert framable() == ["shared-embed"]
    signed_in, stranger = (each.get(f"{post.page}embed/") for each in (api, client_of()))
    assert (signed_in.text, dict(stranger.cookies)) == (stranger.text, {})
    api.delete(api_url(station, "share/"))
    assert framable() == []
    assert api.get(f"{post.page}embed/").status_code == 404
