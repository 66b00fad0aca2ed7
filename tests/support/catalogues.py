"""Keeps the translation catalogues in step with the sources, with no gettext tools.

`python -m tests.support.catalogues` adds new sentences to each .po file, drops unused ones,
compiles the .mo files, and lists what is still to be translated.
"""

import io
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation import templatize

ROOT = Path(__file__).parents[2]
CATALOGUES = sorted((ROOT / "tasks_app/locale").glob("*/LC_MESSAGES/*.po"))
SOURCES = {
    "django": [
        "platform/**/*.py",
        "selection/**/*.py",
        "tasks_app/**/*.py",
        "templates/*.html",
        "templates/parts/map.html",
        "templates/publishing/*.html",
        "templates/volunteer/*.html",
    ],
    "djangojs": ["static/js/*.js", "static/js/shared/*.js", "static/js/volunteer/**/*.js"],
}
KEYWORDS = DEFAULT_KEYWORDS | {"gettext_lazy": None, "gettext_noop": None, "ngettext_lazy": (1, 2)}


def sentences_in(domain):
    """Each marked sentence, or pair of singular and plural."""
    found = {}
    for path in sorted(path for pattern in SOURCES[domain] for path in ROOT.glob(pattern)):
        text = path.read_text()
        if path.suffix == ".html":
            text = "(" + "\n".join(map(str.strip, templatize(text).splitlines())) + "\n)"
        language = "javascript" if path.suffix == ".js" else "python"
        source, options = io.BytesIO(text.encode()), {"parse_template_string": True}
        for _, sentence, *_ in extract(language, source, KEYWORDS, options=options):
            found[sentence] = None
    return list(found)


def read(path):
    with path.open("rb") as file:
        return read_po(file)


def compiled(catalogue):
    output = io.BytesIO()
    write_mo(output, catalogue)
    return output.getvalue()


def forms_of(message):
    return list(message.string) if message.pluralizable else [message.string]


def untranslated(catalogue):
    return [each.id for each in catalogue if each.id and not all(forms_of(each))]


def update(path):
    catalogue, template = read(path), Catalog()
    for sentence in sentences_in(path.stem):
        template.add(sentence)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True)
    path.with_suffix(".mo").write_bytes(compiled(read(path)))
    return untranslated(catalogue)


if __name__ == "__main__":
    for po_file in CATALOGUES:
        for missing in update(po_file):
            print(f"{po_file.relative_to(ROOT)}: {missing!r}")
