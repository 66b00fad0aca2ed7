from tests.support.web import api_url


def test_a_post_with_no_last_slash_is_redirected_as_a_post(api, task):
    answer = api.post(api_url(task, "photos"))
    assert (answer.status_code, answer.url) == (308, api_url(task, "photos/"))
