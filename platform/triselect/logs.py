"""Log lines as text or JSON, with everything that grants access taken out."""

import json
import logging
import re
from datetime import UTC, datetime

SECRETS = re.compile(
    r"""(
        (?:/|%2F)(?:join|shared|invite|reset(?:/|%2F)key|confirm-email)(?:/|%2F)  # links
      | \b(?:Token|Volunteer|Bearer)\ (?=[\w-]{20})                              # headers
      | (?:token|key|password|secret)['"]?\)?(?:=|:\ ?)[('"]?(?=[\w-]{8}) # values
    )[\w%.~+=:-]+
    | (://)[^/\s]*(?=@)                                                          # in a URL
    """,
    re.VERBOSE | re.IGNORECASE,
)


def redact(text: str) -> str:
    return SECRETS.sub(r"\1\2[hidden]", text)


class TextFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        # A message may quote what a user sent, which must not steer a terminal.
        return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", redact(super().format(record)))


class JSONFormatter(logging.Formatter):
    """One object to a line. A record's `fields`, given through `extra`, become keys."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": redact(record.getMessage()),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["traceback"] = redact(self.formatException(record.exc_info))
        return json.dumps(entry, default=str)


def is_news(record: logging.LogRecord) -> bool:
    """Django logs each 5xx as an error, but a 503 or 507 here is a considered answer."""
    return getattr(record, "status_code", None) not in (503, 507)
