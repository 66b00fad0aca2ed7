"""The deployment files, linted, and their commands run outside Docker."""

import json
import shutil
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx
import pytest

from harness import installs, needs
from harness.flow import new_task, photo, rows_of, wait_until_current
from harness.installs import DEPLOY, ROOT, status_of
from harness.live import TRISELECT, clean_environment, free_port, wait_for
from harness.servers import Daemon

POOL_SIZE = 4


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def composed(tmp_path_factory):
    """The services as Compose itself reads them."""
    folder = shutil.copytree(DEPLOY, tmp_path_factory.mktemp("compose") / "deploy")
    example = (DEPLOY / "env.example").read_text()
    filled = example.replace("DOMAIN=", "DOMAIN=localhost").replace("PASSWORD=", "PASSWORD=word")
    (folder / ".env").write_text(filled)
    command = [needs.program("docker-compose"), "config", "--format", "json"]
    return json.loads(run(*command, cwd=folder))["services"]


@pytest.fixture(scope="module")
def behind_caddy(composed, postgresql, redis, tmp_path_factory):
    """The install, a client that reaches it through Caddy, and Caddy's log."""
    folder, domain = tmp_path_factory.mktemp("https"), f"localhost:{free_port()}"
    env = {**composed["web"]["environment"], "SITE_URL": f"https://{domain}"}
    del env["DATABASE_URL"], env["REDIS_URL"]
    env["DATABASE_POOL_SIZE"] = str(POOL_SIZE)
    # Only so that it stays on loopback, off port 80 and out of this machine's trust store.
    local = "{\n\tdefault_bind 127.0.0.1\n\tauto_https disable_redirects\n\tskip_install_trust\n"
    (folder / "Caddyfile").write_text((DEPLOY / "Caddyfile").read_text().replace("{\n", local, 1))
    with installs.deployed(folder, postgresql, redis, 1, **env) as site:
        caddy_env = {"DOMAIN": domain, "UPSTREAM": urlsplit(site.server.url).netloc}
        caddy_env["HOME"] = str(folder)
        command = [needs.program("caddy"), "run", "--config", "Caddyfile"]
        with Daemon(command, folder / "caddy.log", env=caddy_env, cwd=folder) as caddy:
            wait_for(lambda: status_of(f"https://{domain}/healthz") == 200)
            trust = ssl.create_default_context(cafile=next(folder.rglob("root.crt")))
            options = {"headers": site.api.headers, "timeout": 120, "verify": trust}
            options["limits"] = httpx.Limits(max_connections=200, max_keepalive_connections=0)
            with httpx.Client(base_url=f"https://{domain}", **options) as api:
                yield site, api, caddy.log


def test_only_caddy_is_open_to_the_network(composed):
    assert composed.keys() == {"web", "worker", "scheduler", "postgres", "redis", "caddy"}
    assert [name for name, service in composed.items() if "ports" in service] == ["caddy"]
    assert {service["restart"] for service in composed.values()} == {"unless-stopped"}


def test_the_dockerfile_and_caddyfile_are_clean():
    assert (
        run(needs.program("caddy"), "fmt", DEPLOY / "Caddyfile")
        == (DEPLOY / "Caddyfile").read_text()
    )
    assert run(needs.program("hadolint"), ROOT / "Dockerfile") == ""


def test_an_https_address_alone_makes_the_deploy_check_clean(tmp_path):
    env = clean_environment(TRISELECT_DATA=str(tmp_path), SITE_URL="https://photos.example.org")
    assert "no issues" in run(
        TRISELECT, "manage", "check", "--deploy", "--fail-level=WARNING", env=env
    )


def test_https_is_kept_to_and_the_health_check_passes(behind_caddy, composed):
    site, api, _ = behind_caddy
    page = api.get("/accounts/login/")
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert "Secure" in page.headers["Set-Cookie"]
    assert site.api.get("/explore/").headers["Location"] == str(api.base_url.join("/explore/"))
    code = composed["web"]["healthcheck"]["test"][-1]
    site.server.shell(code.replace("http://127.0.0.1:8000", site.server.url))


def test_200_uploads_at_once_share_a_few_connections(behind_caddy):
    _, api, _ = behind_caddy
    task, photos = new_task(api, radius_m=1), [photo(seed) for seed in range(200)]
    with ThreadPoolExecutor(len(photos)) as pool:
        answers = pool.map(lambda each: api.post(f"{task}photos/", files={"file": each}), photos)
    assert {each.status_code for each in answers} == {201}
    wait_until_current(api, task)
    assert len(rows_of(api, task)) == 200


def test_slow_downloads_hold_no_connection(behind_caddy):
    site, api, _ = behind_caddy
    task = new_task(api)
    large = api.post(f"{task}photos/", files={"file": photo(1) + bytes(40_000_000)}).json()["id"]
    request = api.build_request("GET", f"/api/v1/photos/{large}/original/")
    stalled = [api.send(request, stream=True) for _ in range(POOL_SIZE + 2)]
    assert {each.status_code for each in stalled} == {200}
    assert status_of(f"{site.server.url}/readyz") == 200
    for each in stalled:
        each.close()


def test_no_log_holds_a_link_or_a_token(behind_caddy):
    site, api, caddy_log = behind_caddy
    task = new_task(api)
    links = [api.get(task).json()["join_url"], api.post(f"{task}share/").json()["url"]]
    for link in links:
        assert api.get(link).status_code == 200
    with site.stopped("web"):  # Caddy logs a request only when it fails.
        assert api.get(links[0], headers={"Referer": links[1]}).status_code == 502
    logs = site.server.log.read_text() + caddy_log.read_text()
    entries = [json.loads(line) for line in logs.splitlines()]
    assert any(each.get("route", "").startswith("/join/<") for each in entries)
    assert any(each.get("status") == 502 for each in entries)
    for secret in [link.split("/")[-2] for link in links] + api.headers["Authorization"].split()[
        1:
    ]:
        assert secret not in logs
