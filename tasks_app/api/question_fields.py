"""Questions and answers in the API. `tasks_app.questions` has their rules."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from tasks_app.api.fields import JSONText
from tasks_app.questions import Kind, validate_questions

_TEXT = {"type": "string"}
_BY_CHOICE = {"type": "object", "additionalProperties": _TEXT}
QUESTION = {
    "type": "object",
    "required": ["key", "label", "kind"],
    "properties": {
        "key": _TEXT | {"description": "Names its answers for good."},
        "label": _TEXT,
        "kind": {"type": "string", "enum": [each.value for each in Kind]},
        "choices": {"type": "array", "items": _TEXT},
        "required": {"type": "boolean"},
        "hint": _TEXT,
        "colours": _BY_CHOICE | {"description": "By choice, like #d55e00."},
        "meanings": _BY_CHOICE | {"description": "By choice: when to pick it."},
    },
}


@extend_schema_field(QUESTION)
class QuestionField(serializers.DictField):
    pass


@extend_schema_field({"type": "array", "items": QUESTION})
class Questions(JSONText):
    def __init__(self, **options: Any) -> None:
        super().__init__(validators=[validate_questions], **options)


@extend_schema_field(
    {
        "type": "object",
        "additionalProperties": {},
        "description": "By key: a choice, a list of choices, true or false, a number or a text.",
    }
)
class AnswersField(serializers.DictField):
    pass
