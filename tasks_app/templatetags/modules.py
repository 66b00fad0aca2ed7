"""Names a page's ES modules in its head, so that they load side by side instead of in a chain.

The volunteer's page also keeps every module named there, to open with no signal.
"""

import posixpath
import re
from functools import cache
from pathlib import Path

from django import template
from django.contrib.staticfiles import finders
from django.templatetags.static import static
from django.utils.html import format_html_join

IMPORT = re.compile(r'^import [^"]*"([^"]+)";', re.MULTILINE)

register = template.Library()


@cache
def module_urls(*entries: str) -> tuple[str, ...]:
    """The `entries`, and then all that they import."""
    names = list(entries)
    for name in names:  # The list grows as it is read.
        for relative in IMPORT.findall(Path(str(finders.find(name))).read_text("utf-8")):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
            if imported not in names:
                names.append(imported)
    return tuple(map(static, names))


@register.simple_tag
def preload_modules(*entries: str) -> str:
    links = ([url] for url in module_urls(*entries))
    return format_html_join("\n", '<link rel="modulepreload" href="{}">', links)
