from prometheus_client.parser import text_string_to_metric_families

from tests.support.web import api_url, client_of, photo_at, run_jobs, upload


def scrape():
    response = client_of().get("/metrics", headers={"Authorization": "Bearer s3cret"})
    families = text_string_to_metric_families(response.content.decode())
    return {
        (each.name.removeprefix("triselect_"), *each.labels.values()): each.value
        for family in families
        for each in family.samples
    }


def test_they_are_off_until_a_token_is_set_and_then_need_it(db, settings):
    assert client_of().get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "s3cret"
    for header in ("", "Bearer", "Bearer s3cre", "Token s3cret", "Bearer é"):
        assert client_of().get("/metrics", headers={"Authorization": header}).status_code == 401


def test_they_follow_queues_runs_and_uploads(api, task, settings):
    settings.METRICS_TOKEN = "s3cret"
    content = photo_at(0)
    upload(api, task, content)
    api.post(api_url(task, "uploads/"), headers={"Tus-Resumable": "1.0.0", "Upload-Length": "99"})
    before = scrape()
    run_jobs()
    after = scrape()
    assert [each["jobs", "prepare", "waiting"] for each in (before, after)] == [1, 0]
    assert before["job_wait_seconds", "prepare"] > 0 == after["job_wait_seconds", "prepare"]
    assert [each["recent_runs", "finished"] for each in (before, after)] == [0, 1]
    assert after["recent_photos",] == after["uploads_unfinished",] == 1
    assert after["originals_bytes",] == len(content)
