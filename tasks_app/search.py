"""Finding text whatever its case and accents, alike on SQLite and PostgreSQL.

`icontains` folds only ASCII on SQLite, and on PostgreSQL it depends on the database's locale.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from django.db.models import Q

MAX_LENGTH = 200  # As long as a title.
ACCENTS = "[\u0300-\u036f]"
ALPHABETS_END = 0x2200  # Latin, Greek, Cyrillic, Armenian and Georgian all lie below.


def containing(field: str, text: str) -> Q:
    """Rows whose `field` holds `text`: "eglise" and "église" both find "Église"."""
    typed = unicodedata.normalize("NFC", text.replace("\0", "").strip()[:MAX_LENGTH])
    letters = (_spellings().get(_plain(each)) or re.escape(each) for each in typed)
    return Q(**{f"{field}__regex": f"{ACCENTS}*".join(letters)}) if typed else Q()


def _plain(letter: str) -> str:
    return re.sub(ACCENTS, "", unicodedata.normalize("NFD", letter.casefold()))


@cache
def _spellings() -> dict[str, str]:
    """For each plain letter, a pattern for all its forms."""
    forms: dict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, range(ALPHABETS_END))):
        forms[_plain(letter)] += letter
    return {plain: f"[{letters}]" for plain, letters in forms.items()}
