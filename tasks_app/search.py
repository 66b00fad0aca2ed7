"""Finding text whatever its case and accents, alike on SQLite and PostgreSQL.

`icontains` folds only ASCII on SQLite, and on PostgreSQL it depends on the database's locale.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from django.db.models import Q, QuerySet

from tasks_app.models import Task

MAX_LENGTH = 200  # As long as a title.
ACCENTS = "[\u0300-\u036f]"
ALPHABETS_END = 0x2200  # Latin, Greek, Cyrillic, Armenian and Georgian all lie below.


def containing(field: str, text: str) -> Q:
    """Rows whose `field` holds `text`: "eglise" and "église" both find "Église"."""
    pattern = _pattern(text)
    return Q(**{f"{field}__regex": pattern}) if pattern else Q()


def with_attribute(tasks: QuerySet[Task], text: str) -> Q:
    """Those of `tasks` that have `text` in the value of an attribute.

    A database would search the stored JSON, with its names and its escaped letters.
    """
    pattern = re.compile(_pattern(text))
    rows = tasks.exclude(attributes={}).order_by().values_list("pk", "attributes")
    texts = ((pk, (str(each) for each in row.values() if each is not None)) for pk, row in rows)
    return Q(pk__in=[pk for pk, values in texts if any(map(pattern.search, values))])


def _pattern(text: str) -> str:
    typed = unicodedata.normalize("NFC", text.replace("\0", "").strip()[:MAX_LENGTH])
    return f"{ACCENTS}*".join(_spellings().get(_plain(each)) or re.escape(each) for each in typed)


def _plain(letter: str) -> str:
    return re.sub(ACCENTS, "", unicodedata.normalize("NFD", letter.casefold()))


@cache
def _spellings() -> dict[str, str]:
    """For each plain letter, a pattern for all its forms."""
    forms: dict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, range(ALPHABETS_END))):
        forms[_plain(letter)] += letter
    return {plain: f"[{letters}]" for plain, letters in forms.items()}
