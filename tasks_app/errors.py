"""A request that the product declines, with a reason that a person can act on."""

from http import HTTPStatus


class Refusal(Exception):
    def __init__(self, message: str, code: str, status: int = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.code = code
        self.status = status
