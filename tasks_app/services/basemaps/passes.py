"""A pass in the upload form's address, which lets a map file past the limit on a request's size.

That limit is applied before anybody is known to be signed in, so the form must carry its own proof.
"""

from datetime import timedelta

from django.core import signing

PARAMETER = "map-pass"
LASTS = timedelta(days=1)


def new() -> str:
    return signing.dumps("upload", salt=PARAMETER)


def is_valid(text: str) -> bool:
    try:
        signing.loads(text, salt=PARAMETER, max_age=LASTS)
    except signing.BadSignature:
        return False
    return True
