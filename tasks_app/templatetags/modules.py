"""Names a page's ES modules in its head, so that they load side by side instead of in a chain."""

from functools import cache
from pathlib import Path

from django import template
from django.contrib.staticfiles import finders
from django.templatetags.static import static
from django.utils.html import format_html_join

SHARED = ("js/api.js", "js/dom.js", "js/map.js")

register = template.Library()


@register.simple_tag
@cache
def preload_modules(folder: str, but: str) -> str:
    """Those in `folder`, but for the one that starts another page."""
    root = Path(str(finders.find(folder)))
    own = sorted(each.relative_to(root).as_posix() for each in root.rglob("*.js"))
    names = [*SHARED, *(f"{folder}/{name}" for name in own if name != but)]
    links = ([static(name)] for name in names)
    return format_html_join("\n", '<link rel="modulepreload" href="{}">', links)
