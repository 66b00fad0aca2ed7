"""Environment variables, as people really set them."""

import re
import runpy
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

import triselect.settings

ROOT = Path(__file__).parents[2]
SOURCE = Path(triselect.settings.__file__)
NAMES = set(re.findall(r'env\.\w+\(\s*"(\w+)"', SOURCE.read_text()))


@pytest.fixture
def settings_with(monkeypatch, tmp_path):
    def load(**given):
        values = dict.fromkeys(NAMES, "") | {"TRISELECT_DATA": str(tmp_path)} | given
        for name, value in values.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(str(SOURCE))

    return load


def test_every_variable_is_in_the_docs():
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "configuration.md").read_text()))
    assert "RETENTION_DAYS" in NAMES and documented >= NAMES


def test_empty_variables_leave_everything_in_the_data_folder(settings_with, tmp_path):
    folder = tmp_path / "site #2? 100%20"
    settings = settings_with(TRISELECT_DATA=str(folder))
    assert Path(settings["DATABASES"]["default"]["NAME"]).parent == folder
    assert settings["RETENTION_DAYS"] == 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RETENTION_DAYS", "-1"),  # Often meant as "for ever", it would put the cutoff tomorrow.
        ("WORKER_THREADS", "two"),
        ("TASK_QUOTA_GB", "5GB"),
        ("SITE_URL", "photos.example.org"),
        ("SITE_URL", "https://example.org/photos"),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1/site"),
        ("DATABASE_URL", "postgres://user:hunter2/x@127.0.0.1/site"),
        ("REDIS_URL", "127.0.0.1:6379"),
        ("EMAIL_URL", "smtp+tls://user:hunter2#@127.0.0.1"),
        ("RATE_OF_JOINS", "600"),
        ("LOG_LEVEL", "loud"),
    ],
)
def test_a_wrong_value_is_named_and_no_password_shown(settings_with, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"^{name}") as refusal:
        settings_with(**{name: value})
    assert "hunter2" not in str(refusal.value)


def test_right_values_are_taken_as_typed(settings_with):
    settings = settings_with(
        SECRET_KEY="$tarts-like-a-variable",
        SITE_URL=" https://photos.example.org/ ",
        ALLOWED_HOSTS="a.example.org, b.example.org",
        DATABASE_URL="postgresql://user:a%2Fb@[::1]:5433/site?sslmode=require",
        REDIS_URL="rediss://:word@127.0.0.1:6380/0",
        EMAIL_URL="smtp+tls://me@example.org:word@127.0.0.1:587",
        LOG_LEVEL="info",
    )
    database = settings["DATABASES"]["default"]
    assert (database["PASSWORD"], database["OPTIONS"]["sslmode"]) == ("a/b", "require")
    assert settings["SECRET_KEY"] == "$tarts-like-a-variable"
    assert settings["ALLOWED_HOSTS"][3:] == ["photos.example.org", "a.example.org", "b.example.org"]
    assert settings["EMAIL_HOST_USER"] == "me@example.org"
    assert settings["CELERY_BROKER_USE_SSL"] == {"ssl_cert_reqs": "required"}
    assert settings["CACHES"]["default"]["LOCATION"] == "rediss://:word@127.0.0.1:6380/0"
    assert settings["LOGGING"]["loggers"]["triselect"]["level"] == "INFO"


def test_the_secret_key_is_kept_and_an_empty_one_is_replaced(settings_with, tmp_path):
    (tmp_path / "secret-key").touch()
    key = settings_with()["SECRET_KEY"]
    assert len(key) >= 50 and settings_with()["SECRET_KEY"] == key
