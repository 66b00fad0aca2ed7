import json
import logging
import secrets

import pytest

from triselect.logs import JSONFormatter, TextFormatter

SECRET = "Zq-" + secrets.token_urlsafe(18)
LEAKS = [
    "Internal Server Error: /join/{}/",
    "Forbidden: /shared/{}/",
    "GET /api/v1/shared/{}/results/?since=1",
    "https://example.org/invite/{}/",
    "/accounts/login/?next=%2Finvite%2F{}%2F",
    "/accounts/password/reset/key/1-{}/",
    "Authorization: Token {}",
    "Authorization: Volunteer {}",
    "Key (join_token)=({}) already exists",
    "{{'token': '{}'}}",
    "redis://:{}@redis:6379/0",
]


def record_of(message, error=None):
    exc_info = error and (type(error), error, None)
    return logging.LogRecord("test", logging.ERROR, __file__, 1, "%s", (message,), exc_info)


@pytest.mark.parametrize("formatter", [TextFormatter(), JSONFormatter()], ids=["text", "json"])
@pytest.mark.parametrize("leak", LEAKS)
def test_secrets_are_hidden_in_messages_and_tracebacks(formatter, leak):
    line = formatter.format(record_of(leak.format(SECRET), ValueError(leak.format(SECRET))))
    assert SECRET[3:] not in line
    assert line.count("[hidden]") == 2


def test_an_ordinary_message_is_kept_on_one_line_of_json():
    message = "The prepare job 7 failed: KeyError: 'something'\nat redis://redis:6379/0"
    (line,) = JSONFormatter().format(record_of(message)).splitlines()
    assert json.loads(line)["message"] == message


def test_text_cannot_steer_a_terminal():
    assert "\x1b" not in TextFormatter().format(record_of("\x1b[2Jphoto.jpg"))
