import json

from django import template

register = template.Library()


@register.filter
def attribute_rows(attributes: dict[str, object]) -> list[tuple[str, str]]:
    """Names and values as text. In a template, a column named "items" would hide `.items`."""
    return [(name, _text(value)) for name, value in attributes.items() if value not in (None, "")]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
