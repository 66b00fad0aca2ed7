from collections.abc import Mapping
from typing import IO, Any

from rest_framework import parsers
from rest_framework.exceptions import ParseError

MAX_DEPTH = 20


class BoundedJSONParser(parsers.JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            data = super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise _too_deep() from None
        _check(data, MAX_DEPTH)
        return data


def _check(value: object, depth_left: int) -> None:
    if depth_left < 0:
        raise _too_deep()
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for each in value:
            _check(each, depth_left - 1)
    # JSON can spell text that no database stores.
    elif isinstance(value, str) and (
        "\0" in value or value.encode(errors="ignore").decode() != value
    ):
        raise ParseError("Text cannot hold a null character or half a surrogate pair.")


def _too_deep() -> ParseError:
    return ParseError(f"JSON is nested at most {MAX_DEPTH} levels deep.")
