"""A task's attributes: the other columns of the list that it came from."""

import json

from django.core.exceptions import ValidationError

MOST_ATTRIBUTES = 500
LONGEST_NAME = 200
MOST_CHARACTERS = 50_000


def check_attributes(attributes: object) -> None:
    if not isinstance(attributes, dict):
        raise ValidationError('Give names with values, like {"storeys": 4}.')
    if len(attributes) > MOST_ATTRIBUTES:
        raise ValidationError(f"A task holds at most {MOST_ATTRIBUTES} attributes.")
    if not all(isinstance(name, str) and 0 < len(name) <= LONGEST_NAME for name in attributes):
        raise ValidationError(f"Each attribute needs a name of at most {LONGEST_NAME} characters.")
    try:
        text = json.dumps(attributes, ensure_ascii=False, allow_nan=False)
        text.encode()
    except (TypeError, ValueError):
        raise ValidationError("A value must be text, a number, true, false or null.") from None
    if len(text) > MOST_CHARACTERS:
        raise ValidationError(f"A task's attributes hold at most {MOST_CHARACTERS:,} characters.")
    if "\\u0000" in text.replace("\\\\", ""):  # PostgreSQL cannot store it.
        raise ValidationError("Null characters are not allowed.")
